"use strict";
// The chart of time with sending, for the link that the reader sets. sending.py does the same.

function microseconds(time) {
  const digits = time >= 99.95 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 };
  return `${time.toLocaleString("en", digits)} µs`;
}

/** The panels as the chart's fields have them. A chart without fields keeps its own. */
function withSending(chart, panels) {
  const form = chart.querySelector(".link");
  if (!form) return panels;
  const fields = [...form.querySelectorAll("input")];
  const wrong = fields.find((field) => !field.checkValidity());
  form.querySelector("output").textContent = wrong
    ? `Give a ${wrong.name} from ${wrong.min} to ${Number(wrong.max).toLocaleString("en")}.`
    : "";
  if (wrong) return []; // An older picture would seem to be for the number in the field.
  const { bandwidth, clock = 1 } = Object.fromEntries(fields.map((f) => [f.name, f.valueAsNumber]));
  for (const { data } of panels) {
    for (const trace of data) {
      const sending = (8 * trace.x[0]) / bandwidth;
      const computing = trace.meta.cost / (1000 * clock);
      trace.y = [computing + sending];
      trace.error_y.arrayminus = [sending];
      trace.name = `${trace.meta.name}: ${microseconds(computing + sending)}`;
      trace.hovertext += `<br>${microseconds(computing)} computing, ${microseconds(sending)} sending`;
    }
    data.sort((a, b) => a.y[0] - b.y[0]);
  }
  return panels;
}
