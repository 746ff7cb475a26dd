// The byte strings: 1024 words of 64 bits, with two ports that each read or write.
// Port A writes half a word, as the bus does. A read takes one cycle.
module kr_data_ram (
    input  logic        clk,
    input  logic [ 9:0] a_address,
    input  logic [ 1:0] a_write,
    input  logic [31:0] a_write_data,
    output logic [63:0] a_read_data,
    input  logic [ 9:0] b_address,
    input  logic        b_write,
    input  logic [63:0] b_write_data,
    output logic [63:0] b_read_data
);
  for (genvar h = 0; h < 2; h++) begin : half
    (* ram_style = "block", no_rw_check *) logic [31:0] words[1024];

    always_ff @(posedge clk) begin
      if (a_write[h]) words[a_address] <= a_write_data;
      a_read_data[32*h+:32] <= words[a_address];
    end

    always_ff @(posedge clk) begin
      if (b_write) words[b_address] <= b_write_data[32*h+:32];
      b_read_data[32*h+:32] <= words[b_address];
    end
  end
endmodule
