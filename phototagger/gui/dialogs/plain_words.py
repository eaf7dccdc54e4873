"""What each research word means for the user, for wherever the window shows one."""

LCE = "LCE finds groups of your photos that share tags and looks, which it calls chunklets."
PRCA = "pRCA learns from those groups which likenesses matter to you."
RLSIM = "RL-Sim* moves up the similar photos that have the same neighbours as the selected one."
RECIPROCAL = "Reciprocal moves up the photos that count the selected one among their nearest."
OPENCL = "OpenCL does that work on the graphics card or on every core, to save time."
ACTION_HINTS = {
    "train": f"Learns from your tags, for better suggestions and neighbours. {LCE} {PRCA}",
    "train-paper": "Trains with the published settings, for comparing results with the paper's.",
    "rerank": RLSIM,
}
