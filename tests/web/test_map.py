"""The map, drawn for real."""

import struct
import zlib

import httpx2
import pytest
from playwright.sync_api import expect
from pmtiles.tile import Compression, TileType, zxy_to_tileid
from pmtiles.writer import write

from tests.support import GRID, eventually, serving

pytestmark = pytest.mark.outside

WEBGL = True
GREEN = (0, 160, 0)

# Runs in the page: the share of a picture's pixels that have one colour.
SHARE_OF_COLOUR = """async ([bytes, colour]) => {
    const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, 0, image.width, image.height);
    let count = 0;
    for (let at = 0; at < data.length; at += 4) count += colour.every((part, index) => data[at + index] === part);
    return count / (image.width * image.height);
}"""


def green_png():
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 8, 2, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(bytes([0, *GREEN]))) + chunk(b"IEND", b"")


def all_water_mvt():
    """One layer, `water`, of extent 32, with one square that covers it."""

    def part(number, data):
        return bytes([number << 3 | 2, len(data)]) + data

    square = bytes([0x18, 3]) + part(4, bytes([9, 0, 0, 26, 64, 0, 0, 64, 63, 0, 15]))
    return part(3, bytes([0x78, 2]) + part(1, b"water") + part(2, square) + bytes([0x28, 32]))


def share_of(screen, colour):
    return screen.page.evaluate(SHARE_OF_COLOUR, [list(screen.region("Map pane").screenshot()), colour])


def test_list_and_map_select_each_other_with_no_tiles(server, visit, enter):
    enter("medevac", unit="Bravo Co", grid=GRID, urgent=1)
    screen = visit(server.url, reduced_motion="reduce").live()
    readout, canvas = screen.page.locator(".readout"), screen.page.locator("canvas")
    expect(readout).to_contain_text("centre 38S MB 1")

    enter("event", unit="Kestrel 1", type="ied", grid="38SNB50005000")
    screen.view("Log")
    screen.region("Log").get_by_role("button", name="IED").click()
    screen.view("Picture")
    expect(readout).to_contain_text("centre 38S NB 5000 5000")

    screen.button("Close").click()
    eventually(lambda: canvas.click() or screen.page.wait_for_timeout(300) or screen.card.is_visible(), timeout=60)
    expect(screen.card.get_by_role("heading", level=2)).to_contain_text("Kestrel 1")
    expect(readout).to_contain_text("cursor 38S NB")
    assert screen.flaws() == []


@pytest.mark.parametrize(
    ("tile_type", "tile", "colour"),
    [(TileType.PNG, green_png(), GREEN), (TileType.MVT, all_water_mvt(), (0xD5, 0xE1, 0xEE))],
    ids=["raster", "vector"],
)
def test_a_pmtiles_file_adds_a_basemap(visit, tmp_path, tile_type, tile, colour):
    world = {"min_lon_e7": -1_800_000_000, "min_lat_e7": -850_000_000, "max_lon_e7": 1_800_000_000}
    header = {**world, "max_lat_e7": 850_000_000, "tile_type": tile_type, "tile_compression": Compression.NONE}
    with write(tmp_path / "base.pmtiles") as writer:
        writer.write_tile(zxy_to_tileid(0, 0, 0), tile)
        writer.finalize(header, {"vector_layers": [{"id": "water"}], "attribution": "<b>&copy; Test</b>"})
    with serving(env={"BEACON_BASEMAP": str(tmp_path / "base.pmtiles"), "BEACON_AREA": "38SMB"}) as server:
        assert httpx2.get(f"{server.url}/map", timeout=60).json()["basemap"]
        screen = visit(server.url, color_scheme="light").live()
        expect(screen.page.locator(".readout")).to_contain_text("38S MB")
        expect(screen.region("Map pane")).to_contain_text("© Test")
        eventually(lambda: share_of(screen, colour) > 0.5, timeout=60)
        screen.context.close()
