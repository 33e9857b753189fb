# SPDX-License-Identifier: LGPL-2.1-or-later
"""Prints as JSON what an application sees of the plugin that is on GStreamer's path.

With a pipeline whose sink is named "sink", that is its messages and metas. Without, it is the
elements' properties.
"""

import json
import sys

import gi

gi.require_version("Gst", "1.0")
from gi.repository import GLib, Gst  # noqa: E402


def describe_property(element, spec):
    text = Gst.Structure.new_empty("default")
    if spec.value_type.name == "GstValueArray":
        default = Gst.util_get_object_array(element, spec.name)[1]
        text.set_array("value", default)
    else:
        text.set_value("value", str(element.get_property(spec.name)))
    described = {"type": spec.value_type.name, "default": text.to_string(), "flags": spec.flags}
    described |= {end: getattr(spec, end) for end in ("minimum", "maximum") if hasattr(spec, end)}
    if hasattr(spec, "enum_class"):
        described["values"] = {v.value_nick: n for n, v in spec.enum_class.__enum_values__.items()}
    return described


def properties():
    elements = {
        factory.get_name(): factory.create("element")
        for factory in Gst.Registry.get().get_feature_list_by_plugin("cudahistogram")
    }
    return {
        name: {spec.name: describe_property(element, spec) for spec in element.list_properties()}
        for name, element in elements.items()
    }


def value_of(structure, name):
    if structure.get_field_type(name).name == "GstValueArray":
        array = structure.get_array(name)[1]
        return [array.get_nth(i) for i in range(array.n_values)]
    value = structure.get_value(name)
    if name == "result":
        regions = range(structure.get_value("n-regions"))
        return [fields_of(value.emit("get-region", i)) for i in regions]
    return value.get_data().hex() if isinstance(value, GLib.Bytes) else value


def fields_of(structure):
    names = [structure.nth_field_name(i) for i in range(structure.n_fields())]
    return {
        name: [structure.get_field_type(name).name, value_of(structure, name)] for name in names
    }


def results(description):
    seen = {"metas": [], "histogram": [], "histogram-alarm": []}

    def on_buffer(pad, info):
        if meta := info.get_buffer().get_custom_meta("GstHistogramMeta"):
            seen["metas"].append(fields_of(meta.get_structure()))
        return Gst.PadProbeReturn.OK

    pipeline = Gst.parse_launch(description)
    pipeline.get_by_name("sink").sinkpads[0].add_probe(Gst.PadProbeType.BUFFER, on_buffer)
    pipeline.set_state(Gst.State.PLAYING)
    kinds = Gst.MessageType.ELEMENT | Gst.MessageType.EOS | Gst.MessageType.ERROR
    while (
        message := pipeline.get_bus().timed_pop_filtered(60 * Gst.SECOND, kinds)
    ).type != Gst.MessageType.EOS:
        if message.type == Gst.MessageType.ERROR:
            sys.exit(message.parse_error()[0].message)
        seen[message.get_structure().get_name()].append(fields_of(message.get_structure()))
    pipeline.set_state(Gst.State.NULL)
    return seen


Gst.init(None)
print(json.dumps(results(sys.argv[1]) if sys.argv[1:] else properties()))
