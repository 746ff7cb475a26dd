// The WIDTH bits that start at one of 16 nibbles: two LUTs per bit.
module kr_nibble_shift #(
    parameter int WIDTH = 48
) (
    input  logic [WIDTH+59:0] bits,
    input  logic [       3:0] nibble,
    output logic [ WIDTH-1:0] shifted
);
  logic [WIDTH+11:0] coarse;

  kr_mux4 #(WIDTH + 12) by_four (
      .index (nibble[3:2]),
      .way0  (bits[0+:WIDTH+12]),
      .way1  (bits[16+:WIDTH+12]),
      .way2  (bits[32+:WIDTH+12]),
      .way3  (bits[48+:WIDTH+12]),
      .chosen(coarse)
  );
  kr_mux4 #(WIDTH) by_one (
      .index (nibble[1:0]),
      .way0  (coarse[0+:WIDTH]),
      .way1  (coarse[4+:WIDTH]),
      .way2  (coarse[8+:WIDTH]),
      .way3  (coarse[12+:WIDTH]),
      .chosen(shifted)
  );
endmodule
