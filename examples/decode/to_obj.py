"""Prints the first primitive of a compressed .glb as OBJ: to_obj.py LIBRARY SCENE.glb"""
import json, sys
from ctypes import *

def struct(**fields):
    return type("Struct", (Structure,), {"_fields_": list(fields.items())})

Stream = struct(name=c_char_p, type=c_char_p, domain=c_char_p, params=c_uint32 * 16, count=c_uint64,
                decoded_bytes=c_uint64, data=c_char_p, size=c_size_t)
Encoded = struct(streams=POINTER(Stream), stream_count=c_size_t, codec=c_char_p, mode=c_uint32)
Extent = struct(vertices=c_uint64, indices=c_uint64, first_cluster=c_uint32, clusters=c_uint32)
Attribute = struct(name=c_char_p, data=c_void_p, stride=c_size_t, type=c_uint32, components=c_uint32, normalized=c_uint32)
Output = struct(attributes=POINTER(Attribute), count=c_size_t, indices=c_void_p, index_size=c_uint32, base=c_uint32)
library = CDLL(sys.argv[1])
library.sp_geometry_open.restype, library.sp_decode_error.restype = c_void_p, c_char_p

file = open(sys.argv[2], "rb").read()
json_end = 20 + int.from_bytes(file[12:16], "little")
gltf = json.loads(file[20:json_end])
if "SCENEPRESS_codec" in gltf.get("extensionsUsed", []):
    sys.exit("this script does not undo supercompress; glb.c shows how")

def stream(entry):
    view = gltf["bufferViews"][entry["bufferView"]] if "bufferView" in entry else None
    data = view and file[json_end + 8 + view.get("byteOffset", 0):][:view["byteLength"]]
    texts = [entry.get(key, "vertex").encode() for key in ("name", "type", "domain")]
    return Stream(*texts, tuple(entry.get("params", ())), entry["count"], 0, data, len(data or b""))

primitive = gltf["meshes"][0]["primitives"][0]
streams = [stream(entry) for entry in primitive["extensions"]["SCENEPRESS_geometry"]["streams"]]
encoded = Encoded((Stream * len(streams))(*streams), len(streams), None, primitive.get("mode", 4))
geometry, extent = c_void_p(library.sp_geometry_open(byref(encoded), None)), Extent()
if not geometry or library.sp_geometry_measure(geometry, 0, 0, byref(extent)):
    sys.exit(library.sp_decode_error().decode())
positions, indices = (c_float * 3 * extent.vertices)(), (c_uint32 * 3 * (extent.indices // 3))()
output = Output(pointer(Attribute(b"POSITION", addressof(positions), 0, 5126, 3)), 1, addressof(indices), 4, 1)
if library.sp_geometry_decode(geometry, 0, 0, byref(output)):
    sys.exit(library.sp_decode_error().decode())
library.sp_geometry_close(geometry)
for letter, rows in ("v", positions), ("f", indices):
    for row in rows:
        print(letter, *row)
