// x y mod q, three cycles later. In: any 12 bits. Out: in [0, q).
module kr_mod_multiply (
    input  logic        clk,
    input  logic [11:0] x,
    input  logic [11:0] y,
    output logic [11:0] product
);
  logic [23:0] whole;
  logic [11:0] top, middle, carried;
  logic [12:0] tables, folded, less;
  logic [13:0] sum;  // below 2q + 2^12

  kr_residue #(6, 18) of_top (
      .index  (whole[23:18]),
      .residue(top)
  );
  kr_residue #(6, 12) of_middle (
      .index  (whole[17:12]),
      .residue(middle)
  );
  kr_residue #(3, 11) of_sum (
      .index  (sum[13:11]),
      .residue(carried)
  );

  assign tables = {1'b0, top} + {1'b0, middle};
  assign folded = {1'b0, carried} + {2'b0, sum[10:0]};  // below q + 2^11
  assign less   = folded - 13'(kr_pkg::Q);

  always_ff @(posedge clk) begin
    whole <= x * y;
    sum <= {1'b0, tables} + {2'b0, whole[11:0]};
    product <= less[12] ? folded[11:0] : less[11:0];
  end
endmodule
