// What the host sees: the registers, and as much of the data RAM as it may have.
// It may write while no program runs, and read only the outputs of a program that succeeded.
module kr_registers #(
    parameter int BUTTERFLIES = 8
) (
    input  logic        clk,
    input  logic        reset,
    input  logic [11:0] address,
    input  logic        write,
    input  logic [31:0] write_data,
    output logic        write_allowed,
    output logic        read_allowed,
    output logic [31:0] read_data,
    output logic        launch,
    output logic        overdue,
    input  logic        busy,
    input  logic        finished,
    input  logic        refused,
    input  logic        illegal,
    input  logic [ 3:0] working,
    input  logic [ 9:0] window_first,
    input  logic [ 9:0] window_end,
    output logic [ 1:0] ram_write,
    input  logic [63:0] ram_data
);
  localparam logic [11:0] START = 1;
  localparam logic [15:0] MAGIC = "KR";

  logic in_ram, starts;
  assign in_ram = address[11];
  assign starts = address == START && write_data < 32;
  assign write_allowed = !busy && (in_ram || starts);
  assign launch = write && !busy && starts;
  assign ram_write = write && !busy && in_ram ? {address[0], !address[0]} : 0;

  // The cycles of the latest program, and those in which each unit worked.
  logic [79:0] counters;
  logic [ 4:0] counting;
  assign counting = {working & {4{busy}}, busy};
  assign overdue  = counters[15:0] == 16'hfffe;
  for (genvar i = 0; i < 5; i++) begin : counter
    always_ff @(posedge clk)
      if (launch || reset) counters[16*i+:16] <= 0;
      else if (counting[i]) counters[16*i+:16] <= counters[16*i+:16] + 1;
  end

  logic from_ram, upper;
  logic [31:0] register;
  assign read_data = !from_ram ? register : upper ? ram_data[63:32] : ram_data[31:0];

  always_ff @(posedge clk) begin
    {from_ram, upper} <= {in_ram, address[0]};
    read_allowed <= in_ram ? address[10:1] >= window_first && address[10:1] < window_end :
        address < 8;
    case (address[2:0])
      0: register <= {MAGIC, 16'(BUTTERFLIES)};
      1: register <= 0;
      2: register <= {28'b0, illegal, refused, finished, busy};
      3: register <= {16'b0, counters[0+:16]};
      4: register <= {16'b0, counters[16+:16]};
      5: register <= {16'b0, counters[32+:16]};
      6: register <= {16'b0, counters[48+:16]};
      7: register <= {16'b0, counters[64+:16]};
    endcase
  end
endmodule
