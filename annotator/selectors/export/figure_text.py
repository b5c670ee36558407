"""Agreement figures in words, so that the pages and the data sheet say the same."""

from mlcore.evaluation import Agreement, Estimate

TOO_FEW = "too few"


def coefficient(agreement: Agreement) -> str:
    if agreement.value is None:
        return TOO_FEW
    interval = "{:z.2f} to {:z.2f}".format(*agreement.interval) if agreement.interval else "no difference"
    return f"{agreement.method} {agreement.value:z.2f} ({interval})"


def f1(estimate: Estimate | None) -> str:
    return f"{estimate.value:.2f} ({estimate.low:.2f} to {estimate.high:.2f})" if estimate else TOO_FEW


def percent(share: Estimate | None) -> str:
    return f"{share.value:.0%} ({share.low:.0%} to {share.high:.0%})" if share else TOO_FEW


def points(gap: Estimate | None) -> str:
    if gap is None:
        return TOO_FEW
    return f"{gap.value * 100:+z.0f} points ({gap.low * 100:+z.0f} to {gap.high * 100:+z.0f})"


def seconds(time: float | None) -> str:
    return "not timed" if time is None else f"{time:,.1f} s"
