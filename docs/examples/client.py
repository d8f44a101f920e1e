"""Plays a fight through "clinch rpc"."""
import json
import subprocess

clinch = subprocess.Popen(["clinch", "rpc"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")


def call(method, **params):
    print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}), file=clinch.stdin, flush=True)
    reply = json.loads(clinch.stdout.readline())
    if "error" in reply:
        raise RuntimeError(reply["error"]["message"])
    return reply["result"]


fight = call("start", encounter="gurps/duel", seed=1)["fight"]
for step in call("act", fight=fight, actions="ada grapple bob"), call("finish", fight=fight):
    for line in step["account"]:
        print("  " * line["depth"] + line["text"])
print("winner:", step["status"].get("winner"))
clinch.communicate()
