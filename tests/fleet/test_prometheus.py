"""parallaxctl metrics, and the page's way from there to an alert."""

import http.client
import json
import os
import re
import shlex
import socket
import subprocess

import pytest

import page
from harness import PARALLAXCTL, ctl
from service import TIMEOUT_S

MOVING = "[layer words]\ntext = Hello\nspeed = 1 px/frame\n"
TWO_DISPLAYS = "[display west]\nconnector = DP-1\n[display east]\nconnector = DP-2\n"


@pytest.fixture
def ini(tmp_path):
    (tmp_path / "sign.ini").write_text(MOVING)
    return tmp_path / "sign.ini"


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT_S, **options)
    assert result.returncode == 0, result.stdout + result.stderr


def key(name, **labels):
    return name, frozenset(labels.items())


def parse(text):
    """{key: value}, once promtool has found no fault."""
    run("promtool", "check", "metrics", input=text)
    samples = {}
    for name, labels, value in re.findall(r"^(\w+)(?:\{(.*)\})? (\S+)$", text, re.M):
        pairs = re.findall(r'(\w+)=("(?:\\.|[^"\\])*")', labels)
        decoded = {label: json.loads(quoted, strict=False) for label, quoted in pairs}
        assert key(name, **decoded) not in samples
        samples[key(name, **decoded)] = float(value)
    return samples


def metrics(daemon):
    result = daemon.ctl("metrics")
    assert result.returncode == 0, result.stderr
    return parse(result.stdout)


def expected_from_status(daemon):
    status = json.loads(daemon.ctl("status", "--json").stdout)
    about = {name: status[name] or "" for name in ("version", "showing", "config_sha256")}
    samples = {key("parallaxd_up"): 1, key("parallaxd_info", **about): 1,
               key("parallaxd_uptime_seconds"): status["uptime_s"],
               key("parallaxd_reloads_total"): status["reloads"]}
    severities = [problem["severity"] for problem in status["problems"]]
    for severity in "error", "warning":
        samples[key("parallaxd_problems", severity=severity)] = severities.count(severity)
    for display in status["displays"]:
        values = {"frames_total": display["frames"], "missed_frames_total": display["missed"],
                  "draw_seconds": display["draw_ms"] / 1000, "powered": display["powered"],
                  "refresh_hertz": display["refresh_hz"]}
        for name, value in values.items():
            samples[key(f"parallaxd_{name}", display=display["name"])] = float(value)
    return samples


def assert_agrees_with_status(daemon):
    """For a sign that stands still. Its counters may yet rise, so they are read on both sides."""
    daemon.drain()
    before, samples, after = (expected_from_status(daemon), metrics(daemon),
                              expected_from_status(daemon))
    assert set(samples) == set(before)
    for each, value in samples.items():
        low, high = sorted([before[each], after[each]])
        assert low - 1e-12 <= value <= high + 1e-12, each
    return samples


def test_values_are_those_of_status(ini, start):
    ini.write_text(TWO_DISPLAYS + MOVING)
    daemon = start(ini, mode="64x48@50")
    daemon.wait_frames(5)
    ini.write_text(TWO_DISPLAYS + "[layer words]\ntext = Hello\n")
    assert daemon.ctl("reload").returncode == 0
    assert daemon.ctl("off", "--display", "east").returncode == 0
    ini.write_text(TWO_DISPLAYS + "[layer words]\nimage = absent.png\n")
    assert daemon.ctl("reload").returncode == 1
    samples = assert_agrees_with_status(daemon)
    assert samples[key("parallaxd_reloads_total")] == 1
    assert samples[key("parallaxd_problems", severity="error")] > 0
    assert samples[key("parallaxd_frames_total", display="west")] >= 5
    assert samples[key("parallaxd_refresh_hertz", display="west")] == 50
    assert samples[key("parallaxd_powered", display="west")] == 1
    assert samples[key("parallaxd_powered", display="east")] == 0


def test_error_screen(ini, start):
    ini.write_text("nonsense\n")
    samples = assert_agrees_with_status(start(ini))
    assert samples[key("parallaxd_problems", severity="error")] > 0


@pytest.mark.parametrize("name", ['the "big" one', "back\\n\\", "café 東", "a{b}=c%s"])
def test_odd_display_name(ini, start, name):
    ini.write_text(f"[display {name}]\n{MOVING}", encoding="utf-8")
    assert metrics(start(ini))[key("parallaxd_powered", display=name)] == 1


def test_no_daemon(tmp_path):
    result = ctl("--socket", tmp_path / "absent", "metrics")
    assert result.returncode == 1
    assert parse(result.stdout) == {key("parallaxd_up"): 0}


def test_table_has_the_metrics_and_their_labels(ini, start):
    assert page.metrics() == {name: set(dict(labels)) for name, labels in metrics(start(ini))}


def test_rules_fire_for_the_right_players(tmp_path):
    rules = page.block("groups:")
    assert set(re.findall(r"parallaxd_\w+", rules)) <= set(page.metrics())
    (tmp_path / "rules.yml").write_text(rules)
    run("promtool", "check", "rules", tmp_path / "rules.yml")
    file = "/var/lib/prometheus/node-exporter/parallaxd.prom"
    series = {
        'parallaxd_up{instance="good"}': "1+0x10",
        'parallaxd_up{instance="bad"}': "0+0x10",
        'parallaxd_problems{instance="good",severity="error"}': "0+0x10",
        'parallaxd_problems{instance="good",severity="warning"}': "1+0x10",
        'parallaxd_problems{instance="bad",severity="error"}': "1+0x10",
        f'node_textfile_mtime_seconds{{instance="good",file="{file}"}}': "0+60x10",
        f'node_textfile_mtime_seconds{{instance="bad",file="{file}"}}': "0+0x10",
    }
    alerts = {"SignDown": {}, "SignUnhealthy": {"severity": "error"},
              "SignMetricsStale": {"file": file}}
    assert re.findall(r"alert: (\w+)", rules) == list(alerts)
    (tmp_path / "test.yml").write_text(json.dumps({"rule_files": ["rules.yml"], "tests": [{
        "interval": "1m",
        "input_series": [{"series": name, "values": values} for name, values in series.items()],
        "alert_rule_test": [{"eval_time": "10m", "alertname": name,
                             "exp_alerts": [{"exp_labels": {"instance": "bad", **labels}}]}
                            for name, labels in alerts.items()]}]}))
    run("promtool", "test", "rules", "test.yml", cwd=tmp_path)


@pytest.fixture
def scrape(tmp_path):
    """Asks a node_exporter that serves the test's folder. It is handed a socket on loopback."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = listener.getsockname()
        exporter = subprocess.Popen(
            ["sh", "-c", 'LISTEN_PID=$$ LISTEN_FDS=1 exec "$@" 3<&0', "sh",
             "prometheus-node-exporter", "--web.systemd-socket", "--web.disable-exporter-metrics",
             "--collector.disable-defaults", "--collector.textfile",
             f"--collector.textfile.directory={tmp_path}"], stdin=listener)

    def scrape():
        connection = http.client.HTTPConnection(*address, timeout=TIMEOUT_S)
        try:
            connection.request("GET", "/metrics")
            return parse(connection.getresponse().read().decode())
        finally:
            connection.close()

    yield scrape
    exporter.kill()
    exporter.wait()


def test_node_exporter_serves_what_the_unit_writes(ini, start, scrape, tmp_path):
    daemon = start(ini)
    wrapper = daemon.folder / "parallaxctl"
    wrapper.write_text(f'#!/bin/sh\nexec "{PARALLAXCTL}" --socket "{daemon.socket}" "$@"\n')
    wrapper.chmod(0o755)
    command = shlex.split(re.search("^ExecStart=(.*)", page.block("[Service]"), re.M)[1])

    def write_and_scrape():
        run(*command, cwd=tmp_path, env={"PATH": f"{daemon.folder}:{os.defpath}"})
        samples = scrape()
        assert samples[key("node_textfile_scrape_error")] == 0
        assert key("node_textfile_mtime_seconds", file=f"{tmp_path}/parallaxd.prom") in samples
        return {name: value for (name, _), value in samples.items() if name.startswith("parallaxd")}

    samples = write_and_scrape()
    assert set(samples) == set(page.metrics())
    assert samples["parallaxd_up"] == 1
    daemon.stop()
    assert write_and_scrape() == {"parallaxd_up": 0}
