// Executes `pack` and `compare`: compresses a slot of the output RAM at four coefficients per
// cycle, and either stores the bytes or compares them with those in data RAM. It never stalls.
module kr_packer (
    input  logic        clk,
    input  logic        clear,
    input  logic        start,
    input  logic [18:0] operands,
    output logic        ready,
    output logic        done,
    output logic        differs,
    output logic [ 9:0] quad_address,
    input  logic [47:0] quad,
    output logic        request,
    output logic        store,
    output logic [ 9:0] address,
    output logic [63:0] word,
    input  logic [63:0] data
);
  logic active, reading, compare, comparing;
  logic [3:0] slot, width;
  logic [5:0] quads;
  logic [5:0] valid;  // by cycles since the read, less one
  logic [47:0] coefficients, fields, chunk;

  assign ready = !active;
  assign quad_address = {slot, quads};
  assign done = valid[5] && !valid[4];
  assign store = request && !compare;

  for (genvar i = 0; i < 4; i++) begin : coefficient
    kr_compress compress (
        .clk,
        .width,
        .x(coefficients[12*i+:12]),
        .field(fields[12*i+:12])
    );
  end

  // Bits above the four fields are never used, so they are left as the widest case has them.
  always_ff @(posedge clk) begin
    coefficients <= quad;
    chunk <= fields;
    for (int i = 0; i < 4; i++)
      case (width)
        1: chunk[i] <= fields[12*i+11];
        4: chunk[4*i+:4] <= fields[12*i+8+:4];
        5: chunk[5*i+:5] <= fields[12*i+7+:5];
        10: chunk[10*i+:10] <= fields[12*i+2+:10];
        11: chunk[11*i+:11] <= fields[12*i+1+:11];
        default: ;
      endcase
  end

  // A chunk is `width` nibbles. It is rotated to follow the `filled` nibbles of `held`.
  logic [3:0] filled;
  logic [4:0] total;
  logic [63:0] rotated, held, previous;
  assign total = {1'b0, filled} + {1'b0, width};

  kr_nibble_shift #(64) rotate (
      .bits({16'b0, chunk, 16'b0, chunk[47:4]}),
      .nibble(~filled),
      .shifted(rotated)
  );

  for (genvar n = 0; n < 16; n++) begin : nibble
    logic taken;
    assign taken = 5'(n + 1) <= {1'b0, filled};
    always_ff @(posedge clk) begin
      if (total[4] || !taken) held[4*n+:4] <= rotated[4*n+:4];
      word[4*n+:4] <= taken ? held[4*n+:4] : rotated[4*n+:4];
    end
  end

  assign differs = comparing && previous != data;

  always_ff @(posedge clk) begin
    valid <= {valid[4:0], reading};
    if (reading) quads <= quads + 1;
    if (&quads) reading <= 0;
    if (valid[4]) filled <= total[3:0];
    request <= valid[4] && total[4];
    if (request) address <= address + 1;
    comparing <= request && compare;
    previous <= word;
    if (done) active <= 0;
    if (start) begin
      {active, reading} <= 2'b11;
      {compare, slot, width, address} <= operands;
    end
    if (clear) {active, reading, valid, request, comparing, quads, filled} <= 0;
  end
endmodule
