"""Invented reports with known labels or entities, for the demo and the benchmarks."""

from mlcore.synthetic.chest import chest_xray_reports
from mlcore.synthetic.chest_ct import chest_ct_reports
from mlcore.synthetic.mammography import mammography_reports
from mlcore.synthetic.ultrasound import ultrasound_reports
