// a + w b and a - w b mod q, four cycles later. In: a in [0, q); b and w any 12 bits.
// `chain`, three cycles after the operands, puts the previous sum in the place of a.
//
// That serves the NTT, its inverse (by decimation in time) and point-wise products alike.
module kr_butterfly (
    input  logic        clk,
    input  logic [11:0] a,
    input  logic [11:0] b,
    input  logic [11:0] w,
    input  logic        chain,
    output logic [11:0] sum,
    output logic [11:0] difference
);
  logic [11:0] product, a1, a2, a3;
  logic [12:0] plus, less, minus;

  kr_mod_multiply multiply (
      .clk,
      .x(b),
      .y(w),
      .product
  );

  assign plus  = {1'b0, product} + {1'b0, chain ? sum : a3};
  assign less  = plus - 13'(kr_pkg::Q);
  assign minus = {1'b0, a3} - {1'b0, product};

  always_ff @(posedge clk) begin
    {a3, a2, a1} <= {a2, a1, a};
    sum <= less[12] ? plus[11:0] : less[11:0];
    difference <= minus[11:0] + (minus[12] ? 12'(kr_pkg::Q) : 12'b0);
  end
endmodule
