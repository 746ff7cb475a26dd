// Executes `uniform`, `noise` and `unpack`, which fill a slot of the input RAM at four
// coefficients per cycle, and `digest`, which stores the sponge's output in data RAM.
module kr_unpacker (
    input  logic        clk,
    input  logic        clear,
    input  logic        start,
    input  logic [ 3:0] opcode,
    input  logic [18:0] operands,
    output logic        ready,
    output logic        done,
    output logic        working,
    output logic        refuse,         // a checked coefficient is not below q
    input  logic        sponge_valid,
    input  logic [63:0] sponge_word,
    output logic        sponge_pop,
    output logic        sponge_drop,
    input  logic        granted,        // the data RAM's port is ours in this cycle
    output logic [ 9:0] address,
    output logic        store,
    input  logic [63:0] data,
    output logic        quad_write,
    output logic [ 9:0] quad_address,
    output logic [47:0] quad
);
  logic active, uniform, noise, unpack, digest, check;
  logic [3:0] slot, width;  // for `digest`, the width is its number of words
  logic [9:0] next_word;
  logic [6:0] cuts;
  logic [5:0] quads;
  logic data_valid;

  logic cut, pop, fields_valid, kept_valid, too_large, finished;
  logic [47:0] fields, kept;

  assign ready = !active;
  assign store = active && digest && sponge_valid && granted;
  assign finished = store ? cuts[3:0] + 4'd1 == width : kept_valid && &quads;
  assign working = cut || store;
  assign refuse = check && too_large;
  assign sponge_pop = store || (pop && !unpack);
  assign sponge_drop = done && !unpack;
  // A word that is not popped is read again, so it needs no buffer.
  assign address = next_word + 10'(pop);

  kr_splitter splitter (
      .clk,
      .clear(!active || finished),
      .width,
      .wanted(active && !digest && (uniform || !cuts[6])),
      .cut,
      .word_valid(unpack ? data_valid : sponge_valid),
      .word(unpack ? data : sponge_word),
      .pop,
      .valid(fields_valid),
      .fields
  );

  kr_rejection rejection (
      .clk,
      .clear(!active),
      .reject(uniform),
      .valid(fields_valid),
      .candidates(fields),
      .too_large,
      .quad_valid(kept_valid),
      .quad(kept)
  );

  for (genvar i = 0; i < 4; i++) begin : coefficient
    logic [11:0] sample, value;
    kr_binomial binomial (
        .eta_is_3(width[1]),
        .bits(fields[12*i+6+:6]),
        .sample
    );
    kr_decompress decompress (
        .field(fields[12*i+1+:11]),
        .value
    );
    always_ff @(posedge clk)
      quad[12*i+:12] <= noise ? sample : width[3:2] == 3 ? kept[12*i+:12] : value;
  end

  always_ff @(posedge clk) begin
    data_valid <= active && granted;
    if (pop || store) next_word <= next_word + 1;
    if (working) cuts <= cuts + 1;
    if (kept_valid) quads <= quads + 1;
    quad_write <= kept_valid;
    quad_address <= {slot, quads};
    done <= finished;
    if (finished) active <= 0;
    if (start) begin
      active <= 1;
      {cuts, quads} <= 0;
      {check, slot, width, next_word} <= operands;
      uniform <= opcode == kr_pkg::OP_UNIFORM;
      noise <= opcode == kr_pkg::OP_NOISE;
      unpack <= opcode == kr_pkg::OP_UNPACK;
      digest <= opcode == kr_pkg::OP_DIGEST;
    end
    if (clear) {active, done} <= 0;
  end
endmodule
