// Cuts a stream of 64-bit words into four fields of `width` bits per cycle. The fields come two
// cycles later, each at the top of 12 bits.
module kr_splitter (
    input  logic        clk,
    input  logic        clear,
    input  logic [ 3:0] width,      // 1, 4, 5, 6, 10, 11 or 12
    input  logic        wanted,
    output logic        cut,
    input  logic        word_valid,
    input  logic [63:0] word,
    output logic        pop,
    output logic        valid,
    output logic [47:0] fields
);
  // Four fields are `width` nibbles. The unread nibbles are the top `left` of `previous`.
  logic [59:0] previous;
  logic [ 3:0] left;
  logic [47:0] shifted, chunk;
  logic chunk_valid;

  assign cut = wanted && (left >= width || word_valid);
  assign pop = cut && left < width;

  kr_nibble_shift #(48) window (
      .bits  ({word[47:0], previous}),
      .nibble(~left),
      .shifted
  );

  always_ff @(posedge clk) begin
    if (pop) previous <= word[63:4];
    if (cut) left <= left - width;
    chunk <= shifted;
    {valid, chunk_valid} <= {chunk_valid, cut};
    if (clear) {left, valid, chunk_valid} <= 0;
  end

  for (genvar i = 0; i < 4; i++) begin : field
    always_ff @(posedge clk)
      case (width)
        1: fields[12*i+:12] <= {chunk[i], 11'b0};
        4: fields[12*i+:12] <= {chunk[4*i+:4], 8'b0};
        5: fields[12*i+:12] <= {chunk[5*i+:5], 7'b0};
        6: fields[12*i+:12] <= {chunk[6*i+:6], 6'b0};
        10: fields[12*i+:12] <= {chunk[10*i+:10], 2'b0};
        11: fields[12*i+:12] <= {chunk[11*i+:11], 1'b0};
        default: fields[12*i+:12] <= chunk[12*i+:12];
      endcase
  end
endmodule
