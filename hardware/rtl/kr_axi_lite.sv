// An AXI4-Lite subordinate that passes on one access at a time. No output depends on an input
// within a cycle. A write of less than a whole word is answered with SLVERR, and changes nothing.
module kr_axi_lite (
    input  logic        clk,
    input  logic        reset,
    input  logic        awvalid,
    output logic        awready,
    input  logic [13:0] awaddr,
    input  logic        wvalid,
    output logic        wready,
    input  logic [ 3:0] wstrb,
    output logic        bvalid,
    input  logic        bready,
    output logic [ 1:0] bresp,
    input  logic        arvalid,
    output logic        arready,
    input  logic [13:0] araddr,
    output logic        rvalid,
    input  logic        rready,
    output logic [31:0] rdata,
    output logic [ 1:0] rresp,
    output logic [11:0] address,        // in 32-bit words
    output logic        write,
    input  logic        write_allowed,
    input  logic        read_allowed,   // this and the data come one cycle after the address
    input  logic [31:0] read_data
);
  localparam logic [1:0] OKAY = 0, SLVERR = 2;

  logic reading, can_write, can_read;
  assign can_write = awvalid && wvalid && !awready && (!bvalid || bready);
  assign can_read = arvalid && !arready && !reading && (!rvalid || rready);
  assign wready = awready;
  assign address = 12'((awready ? awaddr : araddr) >> 2);
  assign write = awready && &wstrb;

  always_ff @(posedge clk) begin
    // Neither kind can be taken twice in a row, so neither starves the other.
    awready <= can_write;
    arready <= can_read && !can_write;
    reading <= arready;
    if (bready) bvalid <= 0;
    if (rready) rvalid <= 0;
    if (awready) {bvalid, bresp} <= {1'b1, write && write_allowed ? OKAY : SLVERR};
    if (reading) begin
      {rvalid, rresp} <= {1'b1, read_allowed ? OKAY : SLVERR};
      rdata <= read_allowed ? read_data : 0;
    end
    if (reset) {awready, arready, reading, bvalid, rvalid} <= 0;
  end
endmodule
