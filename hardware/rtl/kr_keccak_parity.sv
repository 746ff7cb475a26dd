// The column parities of Keccak's theta: one LUT per bit.
module kr_keccak_parity (
    input  logic [1599:0] state,
    output logic [ 319:0] parity
);
  assign parity = state[0+:320] ^ state[320+:320] ^ state[640+:320] ^ state[960+:320]
      ^ state[1280+:320];
endmodule
