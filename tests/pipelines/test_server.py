# SPDX-License-Identifier: LGPL-2.1-or-later
"""histogramserver's metrics, alert rules, pictures and guards, from outside its process."""

import contextlib
import json
import shutil
import socket
import subprocess
import time

import numpy as np
import pytest
from light import srgb_light
from pipelines import ROOT, clip, launch, need_elements, need_gpu
from serving import (
    DARK,
    FED,
    LIVE,
    ODD_NAMES,
    SINK,
    needs_server,
    oddly_named,
    reserved_port,
    serving,
    wait_for,
)

pytestmark = needs_server


def promtool(*arguments, **options):
    if not shutil.which("promtool"):
        pytest.skip("no promtool")
    done = subprocess.run(["promtool", *arguments], capture_output=True, check=False, **options)
    remarks = done.stderr.decode().splitlines()
    # Older releases take the project's name for a metric's type. Status 3 is for style alone.
    if done.returncode == 3:
        assert {line.split(" ", 1)[1] for line in remarks} == {
            "metric name should not include type 'histogram'"
        }
    else:
        assert done.returncode == 0, (done.stdout, remarks)


def test_metrics():
    picture = np.random.default_rng(1).integers(0, 256, (16, 32), "u1")
    picture[:2], picture[-1] = 0, 255
    rules = "'<[black,name=dark,hold=0,severity=warning]>'"
    with serving(
        f"{FED} ! cudahistogram name=a grid-rows=2 metering=0,1 ! histogramalarm alarms={rules} ! {SINK}"
    ) as server:
        server.feed(DARK * 2 + picture.tobytes() + DARK * 3, total=6)
        rule = {"stream": "a", "alarm": "black", "name": "dark", "region": "frame"}
        series = server.series()
        assert ("alarm_active", rule, 1) in series
        assert ("alarms_total", rule, 2) in series
        assert ("alarm_info", {**rule, "severity": "warning"}, 1) in series

        # Results are taken ten times a second.
        time.sleep(0.11)
        before = time.monotonic()
        server.feed(picture.tobytes(), total=7)
        time.sleep(0.11)
        found = {name: value for name, _, value in server.series()}
        assert 0.11 < found.pop("last_frame_age_seconds") < time.monotonic() - before
    assert found == {
        "frames_total": 7,
        "stream_ended": 0,
        "alarm_active": 0,
        "alarm_info": 1,
        "alarms_total": 2,
        "omitted_alarms_total": 0,
        "level_ratio": pytest.approx(picture.mean() / 255),
        "shadows_clipped_ratio": pytest.approx((picture == 0).mean()),
        "highlights_clipped_ratio": pytest.approx((picture == 255).mean()),
        "exposure_error_stops": pytest.approx(
            np.log2(srgb_light(picture / 255).mean() / 0.18), abs=0.01
        ),
        "metered_level_ratio": pytest.approx(picture[8:].mean() / 255),
        "metered_error_stops": pytest.approx(
            np.log2(srgb_light(picture[8:] / 255).mean() / 0.18), abs=0.01
        ),
        "width_pixels": 32,
        "height_pixels": 16,
        "omitted_stream_updates_total": 0,
        "build_info": 1,
    }


def test_a_feed_that_never_comes():
    with serving(
        "appsrc is-live=true format=time ! cudahistogram name=a ! "
        f"histogramalarm alarms=<[no-signal,hold=0.1]> ! {SINK}"
    ) as server:
        assert wait_for(lambda: server.values("alarm_active", by="alarm")) == {"no-signal": 1}
        assert server.values("frames_total") == {"a": 0}
        assert server.values("level_ratio") == {}


def test_names_stay_text(tmp_path):
    with serving(oddly_named(tmp_path)) as server:
        wait_for(lambda: len(server.values("alarm_active")) == len(ODD_NAMES))
        assert server.values("alarm_active") == dict.fromkeys(ODD_NAMES, 1)
        assert server.values("alarm_active", by="name") == dict.fromkeys(ODD_NAMES, 1)
        assert server.values("alarm_active", by="region") == {"a/b:c+d": 1}
        streams = server.streams_when(lambda stream: stream["active"])
        assert {name: streams[name]["active"][0]["name"] for name in streams} == {
            name: name for name in ODD_NAMES
        }
        promtool("check", "metrics", input=server.get("/metrics"))


def test_long_names_stay_apart():
    names = ["é" * 200 + end for end in "ab"]
    pipeline = " ".join(f"{LIVE} ! cudahistogram stream-name={name} ! {SINK}" for name in names)
    with serving(pipeline) as server:
        wait_for(lambda: len(server.values("level_ratio")) == 2)
        for name in server.values("level_ratio"):
            assert name.startswith("é" * 50)
            assert len(name.encode()) <= 127


RULE = '{stream="a",alarm="%s",name="n",region="frame"%s}'
BLACK, OUTAGE, CUT = (RULE % (kind, "") for kind in ("black", "no-signal", "cut"))
ERROR = RULE % ("black", ',severity="error"')
NOTE = RULE % ("black", ',severity="note"')
CUT_ERROR = RULE % ("cut", ',severity="error"')
AGE = 'last_frame_age_seconds{stream="a"}'
# A value for each minute, and the one alert that fires at the fifth.
STORIES = [
    ({f"alarm_active{BLACK}": "0 0 0 0 0 1", f"alarm_info{ERROR}": "1x5"}, "VideoAlarm"),
    ({f"alarm_active{BLACK}": "1 1 1 1 1 0", f"alarm_info{ERROR}": "1x5"}, None),
    ({f"alarm_active{BLACK}": "1x5", f"alarm_info{NOTE}": "1x5"}, None),
    ({f"alarms_total{BLACK}": "1+2x5", f"alarm_info{ERROR}": "1x5"}, "VideoAlarmRecurs"),
    ({f"alarms_total{CUT}": "1+2x5", f"alarm_info{CUT_ERROR}": "1x5"}, None),
    ({AGE: "0+60x5"}, "VideoStalled"),
    ({AGE: "0+60x5", f"alarm_active{OUTAGE}": "1x5"}, None),
    ({AGE: "1x5"}, None),
    ({'up{job="gst-histogram"}': "1 1 1 0 0 0"}, "VideoMonitorDown"),
    ({'up{job="video"}': "1 1 1 0 0 0", 'build_info{job="video"}': "1 stale"}, "VideoMonitorDown"),
    ({'up{job="other"}': "0x5"}, None),
    ({'omitted_alarms_total{stream="a"}': "0+1x5"}, "VideoMonitorFull"),
]


def test_alert_rules(tmp_path):
    def case(series, alert):
        return {
            "interval": "1m",
            "input_series": [
                {"series": name if name.startswith("up") else f"gst_histogram_{name}", "values": v}
                for name, v in series.items()
            ],
            "promql_expr_test": [
                {
                    "expr": 'count by (alertname) (ALERTS{alertstate="firing"})',
                    "eval_time": "5m",
                    "exp_samples": [{"labels": f'{{alertname="{alert}"}}', "value": 1}]
                    * bool(alert),
                }
            ],
        }

    rules = ROOT / "server" / "alerts.yml"
    tests = {"rule_files": [str(rules)], "tests": [case(*story) for story in STORIES]}
    (tmp_path / "tests.yml").write_text(json.dumps(tests))
    promtool("check", "rules", "--lint-fatal", rules)
    promtool("test", "rules", tmp_path / "tests.yml")


@pytest.mark.parametrize(
    "memory", ["", "cudaupload ! video/x-raw(memory:CUDAMemory) !"], ids=["cpu", "cuda"]
)
def test_picture(memory, tmp_path):
    need_elements("taginject")
    if memory:
        need_gpu()
        need_elements("cudaupload")
    with serving(
        "videotestsrc is-live=true pattern=solid-color foreground-color=0xffc06020 ! "
        "video/x-raw,format=NV12,width=128,height=96,colorimetry=bt709 ! "
        f"taginject tags=image-orientation=rotate-90 ! {memory} cudahistogram name=a ! {SINK}"
    ) as server:
        stream = server.streams_when(lambda stream: stream["picture"])["a"]
        (tmp_path / "a.jpg").write_bytes(server.get(f"/picture?id={stream['id']}"))
    decoder = "jpegdec ! videoconvert ! video/x-raw,format=RGBx,width=135,height=180"
    pixels = launch(f"filesrc location={tmp_path}/a.jpg ! {decoder} ! fdsink").stdout
    assert abs(np.frombuffer(pixels, "u1").reshape(-1, 4)[:, :3] - [0xC0, 0x60, 0x20]).max() <= 4


def test_a_batch_on_cuda():
    need_elements("nvv4l2decoder", "nvstreammux")
    need_gpu()
    source = f"filesrc location={clip('dog-1080p.mp4')} ! parsebin ! nvv4l2decoder"
    with serving(
        f"{source} ! mux.sink_0 {source} ! mux.sink_1 nvstreammux name=mux batch-size=2 ! "
        f"cudahistogram name=cam ! {SINK} enable-last-sample=false fdsrc ! fakesink async=false"
    ) as server:
        wait_for(lambda: server.values("frames_total") == {"cam/0": 41, "cam/1": 41})
        assert server.values("width_pixels") == {"cam/0": 1920, "cam/1": 1920}


def test_it_only_reads_its_own_pages():
    with serving(f"{FED} ! cudahistogram ! {SINK}") as server:
        assert server.status_of("/", "HEAD") == 200
        assert server.status_of("/metrics", Host="localhost:1") == 200
        assert server.status_of("/metrics", Host="video.example") == 403
        for method in ["POST", "PUT", "DELETE"]:
            assert server.status_of("/metrics", method) == 405
        for path in [__file__, "/README.md", "/../README.md", "/picture", "/picture?id=-1"]:
            assert server.status_of(path) == 404
        # Another address of this machine's is free only if the server does not have them all.
        with socket.socket() as other:
            other.bind(("127.0.0.2", server.port))


def test_slow_and_numerous_clients():
    with serving(f"{FED} ! cudahistogram ! {SINK}") as server, contextlib.ExitStack() as clients:
        viewers = [clients.enter_context(server.open("/events")) for _ in range(33)]
        assert [viewer.status for viewer in viewers] == [200] * 32 + [503]
        requests = [b"", b"GET /metr", b"GET /chart.min.js HTTP/1.1\r\nHost: localhost\r\n\r\n" * 9]
        idlers = [clients.enter_context(server.connect()) for _ in range(300)]
        for i, idler in enumerate(idlers):
            with contextlib.suppress(ConnectionError):
                idler.sendall(requests[i % 3])
        server.feed(DARK * 1000, total=1000)
        assert idlers[0].recv(1) == b""
        wait_for(lambda: b'"frames":1000,' in viewers[0].readline())
        clients.close()
        wait_for(lambda: server.status_of("/events") == 200)


def error_of(elements):
    done = launch(f"videotestsrc num-buffers=1 ! cudahistogram ! {elements} ! fakesink", False)
    assert done.returncode != 0
    return done.stderr.decode()


def test_a_taken_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        error = error_of(f"histogramserver port={port}")
    assert f"Cannot listen on 127.0.0.1:{port}: the port is already in use" in error


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ("address=video.example", "must be an IP address"),
        ("port=65536", "port=65536 must be a whole number from 0 to 65535"),
        ("address=127.0.0.2 ! histogramserver port=PORT", "must have the same address"),
    ],
)
def test_bad_settings(settings, words):
    with reserved_port() as port:
        assert words in error_of(f"histogramserver port=PORT {settings}".replace("PORT", str(port)))


def test_settings_file(tmp_path):
    with reserved_port() as port:
        (tmp_path / "a.ini").write_text(f"[histogramserver]\nport = {port}\n")
        config = f"config={tmp_path}/a.ini"
        with serving(
            f"{FED} ! cudahistogram {config} ! histogramserver {config} ! fakesink", port
        ) as server:
            server.feed(DARK, total=1)
            assert list(server.values("width_pixels").values()) == [32]
