// Executes `absorb` and `finish`: gathers a padded block from data RAM, a word per cycle, while
// the permutation works on the block before. A SHAKE128 message has at most 16 words.
module kr_absorber (
    input  logic          clk,
    input  logic          clear,
    input  logic          start,
    input  logic [   3:0] opcode,
    input  logic [  31:0] operands,
    output logic          ready,
    output logic          done,
    output logic [   9:0] address,
    input  logic [  63:0] data,
    output logic          full,
    input  logic          take,
    output logic [1343:0] block,
    output logic          block_last,     // it ends its message
    output logic [   1:0] block_hash,
    output logic [   1:0] block_squeezes  // blocks of output; 0 for as many as are asked for
);
  localparam int LANES = 17;

  logic active, finishing;
  logic [7:0] words;
  logic [1:0] hash, suffix_bytes, squeezes;
  logic [3:0] first_byte, second_byte;
  logic [4:0] lane;
  logic closed;  // the block's last word is on its way, or there

  logic issue, padding, closes;
  assign ready = !active;
  assign issue = active && !closed;
  assign padding = words == 0;
  assign closes = padding || lane == kr_pkg::last_lane(hash);
  assign done = issue && (padding || (words == 1 && !finishing));

  logic [ 7:0] domain;
  logic [23:0] suffix;
  assign domain = hash[1] ? 8'h1f : 8'h06;
  always_comb
    case (suffix_bytes)
      0: suffix = {16'b0, domain};
      1: suffix = {8'b0, domain, 4'b0, first_byte};
      default: suffix = {domain, 4'b0, second_byte, 4'b0, first_byte};
    endcase

  // A word arrives one cycle after its address.
  logic arriving;
  logic [4:0] arriving_lane;
  logic [23:0] arriving_suffix;
  logic [63:0] word;
  assign word = block_last ? {40'b0, arriving_suffix} : data;

  always_ff @(posedge clk) begin
    arriving <= issue;
    arriving_lane <= lane;
    arriving_suffix <= suffix;
    if (issue) begin
      address <= address + 1;
      words <= words - 1;
      lane <= closes ? 0 : lane + 1;
      closed <= closes;
      {block_last, block_hash, block_squeezes} <= {padding, hash, squeezes};
    end
    if (done) active <= 0;
    if (start) begin
      active <= 1;
      finishing <= opcode == kr_pkg::OP_FINISH;
      {second_byte, first_byte, suffix_bytes, squeezes, hash, words, address} <= operands;
    end
    if (arriving && closed) full <= 1;
    if (take) {full, closed} <= 0;
    if (clear) {active, arriving, full, closed, lane} <= 0;
  end

  for (genvar i = 0; i < 21; i++) begin : buffer
    logic [63:0] held;
    if (i < LANES) begin : stored
      always_ff @(posedge clk)
        if (take || clear) held <= 0;
        else if (arriving && arriving_lane == i) held <= word;
    end else begin : empty
      assign held = 0;
    end
    assign block[64*i+:64] = {
      held[63] ^ (block_last && kr_pkg::last_lane(block_hash) == i), held[62:0]
    };
  end
endmodule
