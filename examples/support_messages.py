"""Make a support desk's files from BANKING77, for docs/tutorial-scan.md.

python examples/support_messages.py train.tsv    writes labelled.csv, batch.csv and quiet.csv
python examples/support_messages.py train.tsv to_label.csv    fills in the true intents
"""

import sys

import numpy as np
import pandas as pd

messages = pd.read_csv(sys.argv[1], sep="\t").rename(columns={"label": "intent"})
messages["text"] = messages["text"].str.strip()
messages = messages.drop_duplicates("text").sample(frac=1, random_state=0)

if len(sys.argv) > 2:
    asked = pd.read_csv(sys.argv[2])
    asked["intent"] = asked["text"].map(messages.set_index("text")["intent"])
    asked.to_csv(sys.argv[2], index=False)
else:
    intents = np.random.default_rng(103).permutation(sorted(set(messages["intent"])))
    known = messages[messages["intent"].isin(intents[:20])]
    new = messages[messages["intent"].isin(intents[20:23])].groupby("intent").head(32)
    labelled, quiet = known[:1000], known[1000:2104]
    labelled.to_csv("labelled.csv", index=False)
    quiet[["text"]].to_csv("quiet.csv", index=False)
    pd.concat([quiet, new]).sample(frac=1, random_state=0)[["text"]].to_csv(
        "batch.csv", index=False
    )
    print(f"{len(new) / (len(new) + len(quiet)):.0%} of batch.csv is", ", ".join(intents[20:23]))
