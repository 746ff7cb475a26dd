// One word of several, as a tree of four-way choices: each is one LUT per bit.
module kr_select #(
    parameter int WIDTH = 64,
    parameter int WAYS  = 4
) (
    input  logic [  WIDTH*WAYS-1:0] ways,
    input  logic [$clog2(WAYS)-1:0] index,
    output logic [       WIDTH-1:0] chosen
);
  localparam int BITS = $clog2(WAYS), LEVELS = (BITS + 1) / 2;

  logic [2*LEVELS-1:0] digits;
  assign digits = (2 * LEVELS)'(index);

  for (genvar l = 0; l <= LEVELS; l++) begin : level
    localparam int NODES = (WAYS + 4 ** l - 1) / 4 ** l;
    logic [WIDTH*NODES-1:0] nodes;
    if (l == 0) begin : leaves
      assign nodes = ways;
    end else begin : inner
      localparam int BELOW = (WAYS + 4 ** (l - 1) - 1) / 4 ** (l - 1);
      for (genvar n = 0; n < NODES; n++) begin : node
        localparam int REST = BELOW - 4 * n;
        if (REST == 1) begin : single
          assign nodes[WIDTH*n+:WIDTH] = level[l-1].nodes[WIDTH*4*n+:WIDTH];
        end else begin : several
          kr_mux4 #(WIDTH) mux (
              .index (digits[2*l-2+:2]),
              .way0  (level[l-1].nodes[WIDTH*4*n+:WIDTH]),
              .way1  (level[l-1].nodes[WIDTH*(4*n+1)+:WIDTH]),
              .way2  (level[l-1].nodes[WIDTH*(4*n+2%REST)+:WIDTH]),
              .way3  (level[l-1].nodes[WIDTH*(4*n+3%REST)+:WIDTH]),
              .chosen(nodes[WIDTH*n+:WIDTH])
          );
        end
      end
    end
  end
  assign chosen = level[LEVELS].nodes;
endmodule
