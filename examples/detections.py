#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""A colour histogram for each detection. Three boxes on colour bars stand in for a detector."""

import gi
import numpy as np

gi.require_versions({"Gst": "1.0", "GstVideo": "1.0", "GstHistogram": "1.0"})
from gi.repository import Gst, GstHistogram, GstVideo  # noqa: E402

CAPS = "video/x-raw,format=RGB,width=700,height=100"
BOXES = {"banana": 110, "leaf": 310, "tomato": 510}


def main() -> None:
    Gst.init(None)
    pipeline = Gst.parse_launch(
        f"videotestsrc pattern=smpte100 num-buffers=1 ! {CAPS} ! appsink name=camera async=false "
        f"appsrc name=detector caps={CAPS},framerate=30/1 ! "
        "cudahistogram roi-meta=true bins=4 post-messages=false ! appsink name=results async=false"
    )
    pipeline.set_state(Gst.State.PLAYING)

    frame = pipeline.get_by_name("camera").emit("pull-sample").get_buffer().copy_deep()
    for label, x in BOXES.items():
        GstVideo.buffer_add_video_region_of_interest_meta(frame, label, x, 10, 80, 50)
    pipeline.get_by_name("detector").emit("push-buffer", frame)

    measured = pipeline.get_by_name("results").emit("pull-sample")
    report = GstHistogram.Report.from_buffer(measured.get_buffer())
    for region in map(report.get_region, range(report.get_n_regions())):
        is_detection, _, label = region.get_detection()
        for channel in region.list_channels() if is_detection else []:
            counts = np.frombuffer(channel.get_counts().get_data(), "<u8")
            print(label, channel.get_name(), counts.tolist())
    pipeline.set_state(Gst.State.NULL)


if __name__ == "__main__":
    main()
