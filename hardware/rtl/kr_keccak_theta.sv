// Keccak's theta for one lane, from the parities of the columns on either side: one LUT per bit.
module kr_keccak_theta (
    input  logic [63:0] lane,
    input  logic [63:0] left,
    input  logic [63:0] right,
    output logic [63:0] mixed
);
  assign mixed = lane ^ left ^ {right[62:0], right[63]};
endmodule
