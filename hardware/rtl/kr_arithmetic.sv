// The butterflies, with their work RAM and their table of constants.
//
// A word is one coefficient per butterfly. Word j of a slot is in the bank that the xor of its
// first and last bits names, so the two words of any step are in different banks.
// A step reads in cycle 0, has its operands in cycle 2, and writes in cycle 6.
module kr_arithmetic #(
    parameter int BUTTERFLIES = 8,
    parameter TWIDDLES = "twiddles.hex",
    localparam int WORD_BITS = $clog2(256 / BUTTERFLIES),
    localparam int WIDTH = 12 * BUTTERFLIES
) (
    input  logic                 clk,
    input  logic                 clear,
    input  logic                 start,
    input  logic [          3:0] opcode,
    input  logic [         19:0] operands,
    output logic                 ready,
    output logic                 done,
    output logic                 working,
    output logic [WORD_BITS+3:0] input_address,
    input  logic [    WIDTH-1:0] input_word,
    output logic                 output_write,
    output logic [WORD_BITS+3:0] output_address,
    output logic [    WIDTH-1:0] output_word
);
  localparam int TOP = WORD_BITS - 1, PLAN_BITS = WORD_BITS + 14;

  logic last, a_load, chain, write, write_both, interleave, emit;
  logic [4:0] read_slot, write_slot;
  logic [3:0] output_slot;
  logic [TOP:0] read_low, write_low;
  logic [TOP:1] read_high;
  logic [WORD_BITS+3:0] table_address;
  logic [1:0] a_from, b_from, w_from;

  kr_sequencer #(WORD_BITS) sequencer (
      .active(working),
      .*
  );

  // Cycle 1: the words are there.
  logic read_swap, a_load1;
  logic [1:0] a_from1, b_from1, w_from1;
  logic [4:0] chains;
  always_ff @(posedge clk) begin
    read_swap <= read_low[TOP] ^ read_low[0];
    {a_load1, a_from1, b_from1, w_from1} <= {a_load, a_from, b_from, w_from};
    chains <= {chains[3:0], chain};
  end

  // Cycle 6: the results are there.
  logic [6*PLAN_BITS-1:0] plans;
  logic write6, both6, interleave6, write_swap;
  logic [4:0] slot6;
  logic [3:0] output_slot6;
  logic [TOP:0] low6;
  logic [TOP:1] high6;
  always_ff @(posedge clk)
    if (clear) plans <= 0;
    else
      plans <= {
        plans[5*PLAN_BITS-1:0],
        {last, write, write_both, interleave, emit, write_slot, output_slot, write_low}
      };
  assign {done, write6, both6, interleave6, output_write, slot6, output_slot6, low6} =
      plans[5*PLAN_BITS+:PLAN_BITS];
  assign high6 = {low6[TOP] || !interleave6, low6[TOP-1:1]};
  assign write_swap = low6[TOP] ^ low6[0];
  assign output_address = {output_slot6, low6};

  logic [2*WIDTH-1:0] banks, words, interleaved;
  logic [WIDTH-1:0] even, odd, crossed, sums, differences, a, b, w, next_a, next_b, next_w;
  logic [WIDTH-1:0] twiddles, roots, input_even, input_odd;
  logic [WIDTH/2-1:0] row;

  assign words = read_swap ? {banks[0+:WIDTH], banks[WIDTH+:WIDTH]} : banks;
  assign output_word = sums;

  for (genvar i = 0; i < 2; i++) begin : bank
    logic reads_high, writes_high;
    logic [WIDTH-1:0] write_data;
    assign reads_high  = (read_low[TOP] ^ read_low[0]) != 1'(i);
    assign writes_high = write_swap != 1'(i);

    kr_mux4 #(WIDTH) result (
        .index ({interleave6, writes_high}),
        .way0  (sums),
        .way1  (differences),
        .way2  (interleaved[0+:WIDTH]),
        .way3  (interleaved[WIDTH+:WIDTH]),
        .chosen(write_data)
    );
    kr_ram #(WIDTH, WORD_BITS + 4) ram (
        .clk,
        .write(write6 && (both6 || !writes_high)),
        .write_address({slot6, writes_high ? high6 : low6[TOP:1]}),
        .write_data,
        .read_address({read_slot, reads_high ? read_high[TOP:1] : read_low[TOP:1]}),
        .read_data(banks[WIDTH*i+:WIDTH])
    );
  end

  kr_rom #(WIDTH / 2, WORD_BITS + 4, TWIDDLES) constants (
      .clk,
      .address(table_address),
      .data(row)
  );

  // The transforms move coefficients in pairs, which share a twiddle.
  for (genvar p = 0; p < BUTTERFLIES / 2; p++) begin : pair
    assign {odd[24*p+:24], even[24*p+:24]} = words[48*p+:48];
    assign interleaved[48*p+:48] = {differences[24*p+:24], sums[24*p+:24]};
    assign crossed[24*p+:24] = {words[WIDTH+24*p+:12], words[WIDTH+24*p+12+:12]};
    assign twiddles[24*p+:24] = {2{row[12*p+:12]}};
    assign roots[24*p+:24] = {12'd1, row[12*p+:12]};
    assign input_even[24*p+:24] = {2{input_word[24*p+:12]}};
    assign input_odd[24*p+:24] = {2{input_word[24*p+12+:12]}};
  end

  kr_select #(WIDTH, 4) choose_a (
      .ways  ({WIDTH'(0), input_word, even, words[0+:WIDTH]}),
      .index (a_from1),
      .chosen(next_a)
  );
  kr_select #(WIDTH, 4) choose_b (
      .ways  ({crossed, input_word, odd, words[WIDTH+:WIDTH]}),
      .index (b_from1),
      .chosen(next_b)
  );
  kr_select #(WIDTH, 4) choose_w (
      .ways  ({input_odd, input_even, roots, twiddles}),
      .index (w_from1),
      .chosen(next_w)
  );

  always_ff @(posedge clk) begin
    if (a_load1) a <= next_a;
    {b, w} <= {next_b, next_w};
  end

  for (genvar i = 0; i < BUTTERFLIES; i++) begin : lane
    kr_butterfly butterfly (
        .clk,
        .a(a[12*i+:12]),
        .b(b[12*i+:12]),
        .w(w[12*i+:12]),
        .chain(chains[4]),
        .sum(sums[12*i+:12]),
        .difference(differences[12*i+:12])
    );
  end
endmodule
