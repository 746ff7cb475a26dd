// The rejection sampler: takes four candidates per cycle, and gives those below q in fours.
// Without `reject` it keeps them all, and only tells of those that are too large.
module kr_rejection (
    input  logic        clk,
    input  logic        clear,
    input  logic        reject,
    input  logic        valid,
    input  logic [47:0] candidates,
    output logic        too_large,
    output logic        quad_valid,
    output logic [47:0] quad
);
  logic [3:0] below, kept;
  logic [1:0] filled;  // so many places of `held` are taken
  logic [47:0] held, routed;

  for (genvar i = 0; i < 4; i++) begin : candidate
    assign below[i] = candidates[12*i+:12] < 12'(kr_pkg::Q);
  end
  assign kept = reject ? below : 4'hf;
  assign too_large = valid && below != 4'hf;

  // The candidate that each place would get.
  logic [7:0] source;
  logic [2:0] total;
  always_comb begin
    source = 0;
    total  = {1'b0, filled};
    for (int i = 0; i < 4; i++) begin
      for (int place = 0; place < 4; place++)
        if (kept[i] && total[1:0] == 2'(place)) source[2*place+:2] = 2'(i);
      if (kept[i]) total = {total[2] | &total[1:0], total[1] ^ total[0], !total[0]};
    end
  end
  assign quad_valid = valid && total[2];

  for (genvar p = 0; p < 4; p++) begin : place
    logic taken;
    assign taken = 3'(p + 1) <= {1'b0, filled};
    kr_select #(12, 4) route (
        .ways  (candidates),
        .index (source[2*p+:2]),
        .chosen(routed[12*p+:12])
    );
    assign quad[12*p+:12] = taken ? held[12*p+:12] : routed[12*p+:12];
    always_ff @(posedge clk) if (valid && (total[2] || !taken)) held[12*p+:12] <= routed[12*p+:12];
  end

  always_ff @(posedge clk)
    if (clear) filled <= 0;
    else if (valid) filled <= total[1:0];
endmodule
