// Block RAM that holds an image from `kemrank assemble`. A read takes one cycle.
module kr_rom #(
    parameter int WIDTH = 48,
    parameter int ADDRESS_BITS = 9,
    parameter IMAGE = "twiddles.hex"
) (
    input  logic                    clk,
    input  logic [ADDRESS_BITS-1:0] address,
    output logic [       WIDTH-1:0] data
);
  (* rom_style = "block" *) logic [WIDTH-1:0] words[2**ADDRESS_BITS];

  initial $readmemh(IMAGE, words);
  always_ff @(posedge clk) data <= words[address];
endmodule
