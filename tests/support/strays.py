"""Reports that do not belong in an archive of English chest X-rays."""

SPANISH = "Se observa un gran derrame pleural derecho, sin neumotórax ni otras alteraciones de interés."
_KNEE = [
    "Horizontal tear of the medial meniscus",
    "Cruciate ligaments intact",
    "Patellar cartilage fissuring",
    "Marrow signal preserved",
    "Popliteal cyst",
]


def knees(count):
    return [
        f"MRI knee {n}. {'. '.join(it for at, it in enumerate(_KNEE) if at != n % 5)}. No effusion."
        for n in range(count)
    ]
