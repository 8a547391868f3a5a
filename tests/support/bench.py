"""Run `backtest`, `track` and `predict` against a loopback model, search and Polymarket."""

import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from mechsight.commands.backtest import backtest
from mechsight.commands.track import track
from support.forecast_replies import forecast_reply
from support.loopback import serve
from support.openai_server import openai_settings, schema_name
from support.polymarket_server import FakePolymarket
from support.web_server import STORIES, web_server

PAGE = "Engineers said on Monday that the harbour bridge will open to traffic in March as planned."
DOLLAR_A_CALL = (1000.0, 0.0)  # the loopback model reads 1,000 tokens


class Bench:
    """A model that says 0.8 of even-numbered bridges, which do open, and 0.3 of the others."""

    def __init__(self, folder, capsys):
        self.folder, self.capsys = folder, capsys
        self.file, self.keys = folder / "cases.jsonl", folder / "keys.json"
        self.out = folder / "out"
        self.asked = []
        self.intercept = lambda number: None
        self.polymarket, self.gamma_fault = FakePolymarket(), lambda call: None

    def respond(self, call):
        if schema_name(call) == "Queries":
            return forecast_reply(call)
        number = int(call.body.decode().split("bridge no. ")[1].split()[0])
        self.asked.append(number)
        return self.intercept(number) or forecast_reply(call, 0.3 if number % 2 else 0.8)

    def configure(self, **settings):
        usual = {
            **openai_settings(self.server),
            **self.web.settings,
            "tavily_base_url": self.web.url,
            "polymarket_base_url": self.gamma.url,
            "prices_dir": str(self.folder),
            "samples": 1,
            "reuse_s": 1800,
        }
        self.keys.write_text(json.dumps({**usual, **settings}))

    def write(self, count, **fields):
        rows = (
            {
                "question": f"Will harbour bridge no. {number} open to traffic?",
                "as_of": "2026-03-01",
                "outcome": number % 2 == 0,
                "source_content": {"pages": {"https://example.org/bridge": PAGE}},
                **fields,
            }
            for number in range(count)
        )
        self.file.write_text("\n".join(map(json.dumps, rows)))

    def run(self, **options):
        self.capsys.readouterr()
        backtest(self.file, **{"out": self.out, "keys": self.keys, "as_json": True, **options})
        return json.loads(self.capsys.readouterr().out)

    def track(self, *addresses, **options):
        self.capsys.readouterr()
        track(list(addresses), **{"out": self.out, "keys": self.keys, "as_json": True, **options})
        return json.loads(self.capsys.readouterr().out)

    def start(self, *arguments):
        """The command in a process of its own, asking one question at a time."""
        options = ["--out", self.out, "--keys", self.keys, "--workers", "1"]
        return subprocess.Popen([sys.executable, "-m", "mechsight", *arguments, *options])

    def page(self):
        return (self.out / "report.html").read_text(encoding="utf-8")

    def results(self):
        return [json.loads(line) for line in (self.out / "results.jsonl").read_text().splitlines()]


@contextmanager
def serve_bench(folder, capsys) -> Iterator[Bench]:
    bench = Bench(folder, capsys)
    with (
        serve(lambda call: bench.respond(call)) as bench.server,
        serve(lambda call: bench.gamma_fault(call) or bench.polymarket(call)) as bench.gamma,
        web_server(STORIES[:1]) as bench.web,
    ):
        bench.configure()
        yield bench
