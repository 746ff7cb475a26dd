// Steps through `ntt`, `intt`, `dot` and `add`, and says what each cycle reads and writes.
//
// A polynomial is 2^WORD_BITS words. Transforms have constant geometry: a forward layer reads
// words j and j + half and writes 2j and 2j + 1, and an inverse layer does the opposite. Layers
// alternate between a work slot and its twin. Passes 0 to 6 are the layers. Pass 7 goes word by
// word: it multiplies by x after `ntt`, and untwists and adds after `intt`.
//
// No word is read within 2^WORD_BITS / 4 cycles of the step that makes it, in one instruction or
// across two. That exceeds the pipeline's depth, so nothing ever stalls.
module kr_sequencer #(
    parameter int WORD_BITS = 5
) (
    input  logic                 clk,
    input  logic                 clear,
    input  logic                 start,
    input  logic [          3:0] opcode,
    input  logic [         19:0] operands,
    output logic                 ready,
    output logic                 active,
    output logic                 last,
    output logic [          4:0] read_slot,
    output logic [WORD_BITS-1:0] read_low,
    output logic [WORD_BITS-1:1] read_high,      // its bank is the other one
    output logic [WORD_BITS+3:0] input_address,
    output logic [WORD_BITS+3:0] table_address,
    output logic                 a_load,
    output logic [          1:0] a_from,
    output logic [          1:0] b_from,
    output logic [          1:0] w_from,
    output logic                 chain,
    output logic                 write,
    output logic                 write_both,
    output logic                 interleave,
    output logic [          4:0] write_slot,
    output logic [WORD_BITS-1:0] write_low,
    output logic                 emit,
    output logic [          3:0] output_slot
);
  localparam logic [2:0] ROOTS = 0, UNTWIST = 1, MINUS_UNTWIST = 2, ONES = 3;

  logic ntt, intt, dot, emits;
  logic option;  // ntt: has pass 7; intt: subtracts; dot: accumulates; add: has an addend
  logic [3:0] work, vector, source;
  logic [1:0] last_term;

  logic [2:0] pass, part;
  logic [WORD_BITS-1:0] step;
  logic fetch;  // this cycle only loads operand a

  logic layer, loading, step_ends, pass_ends, refetch;
  logic [WORD_BITS-2:0] j;
  assign j = step[WORD_BITS-2:0];
  assign layer = pass != 7;
  assign loading = ntt && pass == 0;  // the input RAM gives one word per cycle
  assign step_ends = !fetch && (!dot || part == {last_term, 1'b1});
  assign pass_ends = step_ends && &j && (layer || step[WORD_BITS-1]);
  assign last = active && pass_ends && (!layer || (ntt && !option && pass == 6));
  assign ready = !active || last;
  assign refetch = dot ? option : loading && !pass_ends;

  always_ff @(posedge clk) begin
    if (active) begin
      fetch <= step_ends && refetch;
      if (dot && !fetch) part <= step_ends ? 0 : part + 1;
      if (step_ends) step <= pass_ends ? 0 : step + 1;
      if (pass_ends) pass <= pass + 1;
    end
    if (last) active <= 0;
    if (start) begin
      active <= 1;
      {option, emits, last_term, output_slot, source, vector, work} <= operands;
      ntt <= opcode == kr_pkg::OP_NTT;
      intt <= opcode == kr_pkg::OP_INTT;
      dot <= opcode == kr_pkg::OP_DOT;
      pass <= opcode == kr_pkg::OP_NTT || opcode == kr_pkg::OP_INTT ? 0 : 7;
      fetch <= opcode == kr_pkg::OP_NTT || (opcode == kr_pkg::OP_DOT && operands[19]);
      {step, part} <= 0;
    end
    if (clear) active <= 0;
  end

  logic [3:0] term;
  logic [2:0] factors;
  logic from_twin;
  assign term = {2'b0, part[2:1]};
  assign factors = ntt ? ROOTS : !intt ? ONES : option ? MINUS_UNTWIST : UNTWIST;
  assign from_twin = ntt ? !pass[0] : intt && pass[0];

  assign read_slot = dot && !fetch ? {part[0], vector + term} : {from_twin, work};
  assign input_address = {source + term, loading ? {!fetch, j} : step};
  assign table_address = layer ? {1'b0, intt, pass, j} : {1'b1, factors, step};

  always_comb begin
    {read_low, read_high} = {step ^ WORD_BITS'(!fetch), step[WORD_BITS-1:1]};
    {a_from, b_from, w_from} = {kr_pkg::A_INPUT, kr_pkg::B_HIGH, kr_pkg::W_TABLE};
    if (loading) b_from = kr_pkg::B_INPUT;
    else if (layer && ntt) begin
      {read_low, read_high} = {1'b0, j, 1'b1, j[WORD_BITS-2:1]};
      a_from = kr_pkg::A_LOW;
    end else if (layer) begin
      {read_low, read_high} = {j, 1'b0, j};
      {a_from, b_from} = {kr_pkg::A_EVEN, kr_pkg::B_ODD};
    end else if (ntt) begin
      {a_from, b_from, w_from} = {kr_pkg::A_ZERO, kr_pkg::B_CROSSED, kr_pkg::W_ROOT};
    end else if (dot) begin
      // a o b = a_even b + a_odd (x b), and the twin of b holds x b.
      a_from = option ? kr_pkg::A_LOW : kr_pkg::A_ZERO;
      w_from = part[0] ? kr_pkg::W_ODD : kr_pkg::W_EVEN;
    end else if (!intt && !option) a_from = kr_pkg::A_ZERO;
  end

  assign a_load = fetch || !(loading || (dot && option));
  assign chain = part != 0;
  assign write = active && step_ends;
  assign write_both = layer;
  assign interleave = layer && ntt;
  assign write_slot = {(ntt || intt) && !from_twin, work};
  assign write_low = interleave ? {j, 1'b0} : step;
  assign emit = write && emits && !layer;
endmodule
