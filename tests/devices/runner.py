"""Stands in for `engine.example_run`, and does on each device what STAND_IN_RUNS says."""

import json
import os
import sys
import time

match json.loads(os.environ["STAND_IN_RUNS"]).get(sys.argv[1], 0.5):
    case "crash":
        os._exit(139)
    case "hang":
        time.sleep(60)
    case [cause, lasting]:
        print(json.dumps({"fault": {"cause": cause, "lasting": lasting}}))
    case score:
        print("A library's greeting", json.dumps({"downloads": {"backbone": 0.5}}), sep="\n")
        print(json.dumps({"scores": {"cat": score}}))
