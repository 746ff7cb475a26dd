// Runs the permutation over the absorber's blocks, and offers the output a word per cycle.
// The output has a buffer of its own, so the next permutation runs while it is read.
module kr_sponge (
    input  logic          clk,
    input  logic          clear,
    input  logic          full,
    output logic          take,
    input  logic [1343:0] block,
    input  logic          block_last,
    input  logic [   1:0] block_hash,
    input  logic [   1:0] block_squeezes,
    output logic          valid,
    output logic [  63:0] word,
    input  logic          pop,
    input  logic          drop,            // the reader has all that it wants of this hash
    output logic          permuting
);
  logic running, holding;  // holding: the state is output that the buffer has yet to take
  logic [4:0] round;
  logic last;
  logic [1:0] hash, squeezes;

  logic [1343:0] rate, buffer;
  logic [4:0] lane, final_lane;
  logic endless;

  logic emptied, copy, more, fresh, ending;
  assign emptied = pop && lane == final_lane;
  assign copy = holding && !drop && (!valid || emptied);
  assign more = squeezes != 1;
  assign ending = round == 23;
  assign fresh = !running;
  // From registers alone, since it reaches every bit of the state.
  assign take = full && (running ? ending && !last : !holding);
  assign permuting = running && (!ending || last || full);

  kr_keccak keccak (
      .clk,
      .step  (permuting || take),
      .round,
      .fresh,
      .absorb(take),
      .block,
      .rate
  );

  kr_select #(
      .WIDTH(64),
      .WAYS (21)
  ) reader (
      .ways(buffer),
      .index(lane),
      .chosen(word)
  );

  always_ff @(posedge clk) begin
    if (permuting) round <= round + 1;
    if (running && ending && last) {running, holding} <= 2'b01;
    if (pop) lane <= lane + 1;
    if (emptied || drop) valid <= 0;
    if (copy) begin
      buffer <= rate;
      {valid, holding, running} <= {2'b10, more};
      {lane, round} <= 0;
      final_lane <= kr_pkg::last_lane(hash);
      endless <= squeezes == 0;
      if (squeezes != 0) squeezes <= squeezes - 1;
    end
    if (take) begin
      running <= 1;
      round <= 0;
      {last, hash, squeezes} <= {block_last, block_hash, block_squeezes};
    end
    if (drop && endless) {running, holding} <= 0;
    if (clear) {running, holding, valid} <= 0;
  end
endmodule
