// One word of four. As a module of its own, it maps to exactly one LUT per bit.
module kr_mux4 #(
    parameter int WIDTH = 64
) (
    input  logic [      1:0] index,
    input  logic [WIDTH-1:0] way0,
    input  logic [WIDTH-1:0] way1,
    input  logic [WIDTH-1:0] way2,
    input  logic [WIDTH-1:0] way3,
    output logic [WIDTH-1:0] chosen
);
  assign chosen = index[1] ? (index[0] ? way3 : way2) : (index[0] ? way1 : way0);
endmodule
