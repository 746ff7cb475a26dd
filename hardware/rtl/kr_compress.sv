// Compress_d of x in [0, q), two cycles later, as the top `width` bits of `field`.
// A width of 12 leaves x as it is.
module kr_compress (
    input  logic        clk,
    input  logic [ 3:0] width,
    input  logic [11:0] x,
    output logic [11:0] field
);
  // x * RECIPROCAL >> 23 is floor(x 2^12 / q), since x (RECIPROCAL q - 2^35) < 2^23.
  localparam logic [23:0] RECIPROCAL = 24'((64'd1 << 35) / 64'(kr_pkg::Q) + 1);

  logic [23:0] factor;
  logic [11:0] half;
  logic [34:0] product, rounded;
  assign factor = width == 12 ? 24'd1 << 23 : RECIPROCAL;
  assign half = {1'b0, width == 1, 2'b0, width == 4, width == 5, 4'b0, width == 10, width == 11};
  assign field = 12'(rounded >> 23);

  always_ff @(posedge clk) begin
    product <= x * factor;
    rounded <= product + {half, 23'b0};
  end
endmodule
