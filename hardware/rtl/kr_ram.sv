// Block RAM with a write port and a read port. A read takes one cycle.
// Its users never use a word that was read in the cycle in which it was written.
module kr_ram #(
    parameter int WIDTH = 48,
    parameter int ADDRESS_BITS = 9
) (
    input  logic                    clk,
    input  logic                    write,
    input  logic [ADDRESS_BITS-1:0] write_address,
    input  logic [       WIDTH-1:0] write_data,
    input  logic [ADDRESS_BITS-1:0] read_address,
    output logic [       WIDTH-1:0] read_data
);
  (* ram_style = "block", no_rw_check *) logic [WIDTH-1:0] words[2**ADDRESS_BITS];

  always_ff @(posedge clk) begin
    if (write) words[write_address] <= write_data;
    read_data <= words[read_address];
  end
endmodule
