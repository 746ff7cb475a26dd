// Executes `copy`, `select` and `verify` on data RAM. Every word takes three cycles: it
// reads the target, reads the source, and writes. No address or enable depends on the data.
module kr_mover (
    input  logic        clk,
    input  logic        clear,
    input  logic        start,
    input  logic [31:0] operands,
    output logic        ready,
    output logic        done,
    input  logic        mismatch,  // whether `select` takes the source
    output logic        refuse,    // `verify` found a difference
    output logic        store,
    output logic [ 9:0] address,
    output logic [63:0] word,
    input  logic [63:0] data
);
  localparam logic [1:0] COPY = 0, SELECT = 1, VERIFY = 2;

  logic [2:0] phase;  // one-hot
  logic [1:0] kind;
  logic [9:0] target, source, further;
  logic [63:0] old;

  assign ready = phase == 0;
  assign done = phase[2] && further == 0;
  assign address = phase[1] ? source : target;
  assign store = phase[2] && kind != VERIFY;
  assign refuse = phase[2] && kind == VERIFY && old != data;
  assign word = kind == COPY || (kind == SELECT && mismatch) ? data : old;

  always_ff @(posedge clk) begin
    old   <= data;
    phase <= {phase[1:0], start || (phase[2] && !done)};
    if (phase[2]) {further, source, target} <= {further - 10'd1, source + 10'd1, target + 10'd1};
    if (start) {kind, further, source, target} <= operands;
    if (clear) phase <= 0;
  end
endmodule
