// Keccak-f[1600], one round per cycle. Lane (x, y) is bits 64 (x + 5y) and up.
//
// A step stores (the round's result, or zero if `fresh`) xor (`block` if `absorb`). So the next
// block of a message enters with the last round of the one before, and costs no cycle.
module kr_keccak (
    input  logic          clk,
    input  logic          step,
    input  logic [   4:0] round,
    input  logic          fresh,
    input  logic          absorb,
    input  logic [1343:0] block,
    output logic [1343:0] rate
);
  // FIPS 202, algorithm 2.
  function automatic integer rotation(input integer lane);
    integer x, y, t, previous;
    x = 1;
    y = 0;
    rotation = 0;
    for (t = 0; t < 24; t++) begin
      if (x + 5 * y == lane) rotation = (t + 1) * (t + 2) / 2 % 64;
      previous = x;
      x = y;
      y = (2 * previous + 3 * y) % 5;
    end
  endfunction

  // FIPS 202, algorithm 5: bit 2^j - 1 of each round's constant.
  function automatic logic [31:0] constant_bits(input integer j);
    logic [7:0] lfsr;
    integer t;
    lfsr = 1;
    constant_bits = 0;
    for (t = 0; t < 7 * 24; t++) begin
      if (t % 7 == j) constant_bits[t/7] = lfsr[0];
      lfsr = {lfsr[6:0], 1'b0} ^ (lfsr[7] ? 8'h71 : 8'h00);
    end
  endfunction

  logic [1599:0] state;
  logic [ 319:0] parity;
  logic [  63:0] moved  [25];
  logic [  63:0] iota;

  assign rate = state[1343:0];

  kr_keccak_parity columns (
      .state,
      .parity
  );

  for (genvar i = 0; i < 64; i++) begin : constant
    localparam logic [31:0] BY_ROUND = (i & (i + 1)) == 0 ? constant_bits($clog2(i + 1)) : 0;
    assign iota[i] = BY_ROUND[round];
  end

  for (genvar i = 0; i < 25; i++) begin : lane
    localparam int X = i % 5, Y = i / 5, RHO = rotation(i);
    logic [63:0] mixed, chi, message;

    kr_keccak_theta theta (
        .lane (state[64*i+:64]),
        .left (parity[64*((X+4)%5)+:64]),
        .right(parity[64*((X+1)%5)+:64]),
        .mixed
    );
    assign moved[Y+5*((2*X+3*Y)%5)] = mixed << RHO | mixed >> (64 - RHO);
    assign chi = moved[i] ^ (~moved[(X+1)%5+5*Y] & moved[(X+2)%5+5*Y]) ^ (i == 0 ? iota : 0);

    if (i < 21) begin : outer
      assign message = absorb ? block[64*i+:64] : 0;
    end else begin : inner
      assign message = 0;
    end

    always_ff @(posedge clk) if (step) state[64*i+:64] <= (fresh ? 0 : chi) ^ message;
  end
endmodule
