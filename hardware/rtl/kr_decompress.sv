// Decompress_d for d up to 11, of a value at the top of `field`. Out: in [0, q).
module kr_decompress (
    input  logic [10:0] field,
    output logic [11:0] value
);
  // (q y + 2^10) >> 11 with q = 13 * 2^8 + 1, dropping bits as soon as they cannot carry.
  logic [12:0] three;
  logic [11:0] rest;
  assign three = {1'b0, field, 1'b1} + {2'b0, field};
  assign rest  = {1'b0, field} + {9'b0, field[10:8]};
  assign value = 12'((three + ({1'b0, rest} >> 2)) >> 1);
endmodule
