"""Calls JavaScript in a real browser, which the product's own launcher starts."""

import shutil
from contextlib import contextmanager
from queue import Empty, SimpleQueue

from kemrank.cli.setup import packages
from kemrank.cli.wasm import headless
from kemrank.cli.wasm.server import serve

PATIENCE = 600
DRIVER = """<!doctype html><body><script type="module">
const post = (path, body) => fetch(path, { method: "POST", body: JSON.stringify(body) });
for (;;) {
  const { name, values } = await (await post("next", {})).json();
  if (!name) continue;
  try {
    await post("reply", { value: await (await import("./script.js"))[name](...values) });
  } catch (error) {
    await post("reply", { error: `${error}\\n${error.stack}` });
  }
}
</script>"""


class Tab:
    """Runs the functions that a script exports. They see the served folder's pages in frames."""

    def __init__(self):
        self.calls, self.replies, self.browser = SimpleQueue(), SimpleQueue(), None

    def __call__(self, name, *values):
        self.calls.put({"name": name, "values": values})
        for _ in range(PATIENCE):
            assert self.browser.process.poll() is None, self.browser.last_words()
            if reply := _take(self.replies):
                assert "error" not in reply[0], reply[0]["error"]
                return reply[0].get("value")
        raise TimeoutError(name)

    def post(self, path, body):
        if path == "reply":
            self.replies.put(body)
            return {}
        return next(iter(_take(self.calls)), {})


def _take(queue):
    """A list of the next item, which is empty if none comes within a second."""
    try:
        return [queue.get(timeout=1)]
    except Empty:
        return []


@contextmanager
def open_tab(program, folder, script):
    packages.ensure([program.need])
    shutil.copy(script, folder / "script.js")
    (folder / "driver.html").write_text(DRIVER)
    tab = Tab()
    with (
        serve(folder, tab.post) as address,
        headless.launch(program, f"{address}driver.html") as tab.browser,
    ):
        yield tab
