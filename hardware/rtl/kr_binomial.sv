// One sample of the centred binomial distribution, in [0, q). Its 2 eta bits are atop `bits`.
module kr_binomial (
    input  logic        eta_is_3,
    input  logic [ 5:0] bits,
    output logic [11:0] sample
);
  function automatic logic [1:0] ones(input logic [2:0] x);
    ones = {x[0] & x[1] | x[2] & (x[0] | x[1]), ^x};
  endfunction

  logic [1:0] plus, minus;
  assign plus  = ones(eta_is_3 ? bits[2:0] : {1'b0, bits[3:2]});
  assign minus = ones({bits[5:4], eta_is_3 & bits[3]});

  always_comb begin
    sample = 0;
    for (int p = 0; p < 4; p++)
      for (int m = 0; m < 4; m++)
        if ({plus, minus} == 4'(4 * p + m)) sample = 12'((p - m + kr_pkg::Q) % kr_pkg::Q);
  end
endmodule
