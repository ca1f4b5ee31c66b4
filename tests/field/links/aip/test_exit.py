import subprocess
import sys

HUNG_UNTIL_THE_END = """
import socket, threading, time
from beacon.field.links.aip.foundry import Foundry
from beacon.field.settings import Settings

listener = socket.create_server(("127.0.0.1", 0))
url = f"http://127.0.0.1:{listener.getsockname()[1]}"
foundry = Foundry(Settings.load(aip_base_url=url, aip_token="token", aip_ontology="field"))
threading.Thread(target=foundry.apply, args=("action", {}), daemon=True).start()
connection, _ = listener.accept()
connection.recv(1 << 16)
time.sleep(0.2)

class HangUp:
    def __del__(self, shutdown=connection.shutdown, sleep=time.sleep):
        shutdown(2)
        sleep(0.3)

socket.ends_while_python_exits = HangUp()
"""


def test_a_hung_call_that_returns_while_python_exits_does_not_abort_it():
    ended = subprocess.run([sys.executable, "-c", HUNG_UNTIL_THE_END], capture_output=True, text=True, timeout=120)
    assert ended.returncode == 0, ended.stderr
