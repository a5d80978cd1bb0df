"""The peer of benchmarks.speed. It runs in a Python of its own, with torch and transformers.

Reads {"statements", "texts"} as JSON, and prints the mean milliseconds for a text.
"""

import json
import sys
import time

from transformers import pipeline

if __name__ == "__main__":
    job = json.load(sys.stdin)
    classify = pipeline("zero-shot-classification", "facebook/bart-large-mnli", device="cpu")
    options = {
        "candidate_labels": job["statements"],
        "hypothesis_template": "{}",
        "multi_label": True,
        "batch_size": len(job["statements"]),
    }
    classify("A first call loads what is needed.", **options)
    started = time.perf_counter()
    for text in job["texts"]:
        classify(text, **options)
    print(1000 * (time.perf_counter() - started) / len(job["texts"]))
