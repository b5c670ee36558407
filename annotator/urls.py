"""Every address, and the view that answers it."""

from django.contrib.auth.views import LogoutView
from django.urls import include, path

from annotator.api.root import api
from annotator.views import (
    accounts,
    agreement,
    evaluation,
    exports,
    faults,
    imports,
    inbox,
    jobs,
    manual,
    privacy,
    projects,
    reading,
    reports,
    rounds,
    scheme,
    scheme_editing,
    team,
)

_ACCOUNTS = [
    path("login/", accounts.SignIn.as_view(), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("password/", accounts.ChangePassword.as_view(), name="password"),
    path("oidc/", accounts.to_provider, name="oidc"),
    path("oidc/callback/", accounts.from_provider, name="oidc-callback"),
    path("oidc/connect/", accounts.Connect.as_view(), name="oidc-connect"),
    path("tokens/", accounts.own, name="tokens"),
    path("tokens/<int:token_id>/revoke/", accounts.revoke_token, name="token-revoke"),
]

_IN_A_PROJECT = [
    # Overview, imports, rounds, jobs and the team
    path("", projects.overview, name="project"),
    path("import/", imports.upload, name="import"),
    path("import/<uuid:upload_id>/", imports.check, name="import-preview"),
    path("import/<uuid:upload_id>/discard/", imports.discard, name="import-discard"),
    path("rounds/", rounds.launch, name="rounds"),
    path("rounds/<int:number>/", rounds.detail, name="round"),
    path("rounds/<int:number>/pin/", rounds.pin, name="round-pin"),
    path("rounds/unpin/", rounds.unpin, name="round-unpin"),
    path("jobs/<uuid:job_id>/", jobs.detail, name="job"),
    path("jobs/<uuid:job_id>/cancel/", jobs.cancel, name="job-cancel"),
    path("jobs/<uuid:job_id>/retry/", jobs.retry, name="job-retry"),
    path("jobs/<uuid:job_id>/download/", jobs.download, name="job-download"),
    path("export/", exports.choose, name="export"),
    path("team/", team.members, name="team"),
    path("team/<int:member_id>/", team.set_roles, name="team-roles"),
    path("team/<int:member_id>/password/", team.reset_password, name="team-password"),
    path("settings/", projects.configure, name="settings"),
    # Reading
    path("read/", reading.next_report, name="read"),
    path("read/back/", reading.back, name="read-back"),
    path("read/skipped/", reading.restore_skipped, name="read-skipped"),
    path("read/<int:item_id>/", reading.revisit, name="read-item"),
    path("read/<int:item_id>/back/", reading.back, name="read-back"),
    path("read/<int:item_id>/save/", reading.save, name="read-save"),
    path("read/<int:item_id>/confirm/", reading.confirm, name="read-confirm"),
    path("read/<int:item_id>/implied/", reading.implied, name="read-implied"),
    path("read/<int:item_id>/codes/", reading.offer_codes, name="read-codes"),
    path("read/<int:item_id>/skip/", reading.skip, name="read-skip"),
    path("read/<int:item_id>/note/", reading.note, name="read-note"),
    path("readings/", reading.history, name="readings"),
    # The scheme
    path("scheme/", scheme.tree, name="scheme"),
    path("scheme/assess/", scheme.assess, name="scheme-assess"),
    path("scheme/versions/", scheme.versions, name="scheme-versions"),
    path("scheme/versions/<int:number>.yaml", scheme.download, name="scheme-download"),
    path("scheme/add/", scheme_editing.label, name="scheme-add"),
    path("scheme/labels/<str:key>/", scheme_editing.label, name="scheme-label"),
    path("scheme/labels/<str:key>/remove/", scheme_editing.remove, name="scheme-remove"),
    path("scheme/add-entity/", scheme_editing.span_type, name="scheme-span-add"),
    path("scheme/entities/<str:key>/", scheme_editing.span_type, name="scheme-span"),
    path("scheme/entities/<str:key>/remove/", scheme_editing.remove_span_type, name="scheme-span-remove"),
    path("scheme/mark/", scheme.mark, name="scheme-mark"),
    path("scheme/terminology/", scheme.terminology, name="scheme-terminology"),
    path("scheme/options/", scheme_editing.options, name="scheme-options"),
    path("scheme/upload/", scheme_editing.upload, name="scheme-upload"),
    path("scheme/trials/<uuid:job_id>/", scheme_editing.trial, name="scheme-trial"),
    # Reports
    path("reports/", reports.find, name="reports"),
    path("reports/act/", reports.act_on_found, name="reports-act"),
    path("reports/<int:report_id>/", reports.detail, name="report"),
    path("reports/<int:report_id>/act/", reports.act_on_one, name="report-act"),
    path("reports/imports/", imports.history, name="batches"),
    path("reports/imports/<int:batch_id>/take-back/", imports.take_back, name="batch-take-back"),
    # Agreement, the inbox and releases
    path("agreement/", agreement.by_label, name="agreement"),
    path("agreement/readers/", agreement.by_reader, name="agreement-readers"),
    path("agreement/disputes/", agreement.waiting_disputes, name="disputes"),
    path("agreement/pilot/", agreement.pilot_batch, name="pilot"),
    path("inbox/", inbox.list_notes, name="inbox"),
    path("inbox/closed/", inbox.list_notes, {"closed": True}, name="inbox-closed"),
    path("inbox/late/", inbox.late_readings, name="inbox-late"),
    path("inbox/<int:note_id>/close/", inbox.close, name="note-close"),
    path("inbox/<int:note_id>/reopen/", inbox.reopen, name="note-reopen"),
    path("releases/", exports.freeze, name="releases"),
    path("releases/<int:release_id>/gold/", exports.release_gold, name="release-gold"),
    path("releases/<int:release_id>/sheet/", exports.data_sheet, name="release-sheet"),
    path("releases/<int:release_id>/delete/", exports.delete_release_file, name="release-delete"),
    # Evaluation
    path("evaluation/", evaluation.overview, name="evaluation"),
    path("evaluation/details/", evaluation.findings, name="evaluation-findings"),
    path("evaluation/entities/", evaluation.entities, name="evaluation-entities"),
    path("evaluation/states/", evaluation.states, name="evaluation-states"),
    path("evaluation/curve/", evaluation.curve, name="evaluation-curve"),
    path("evaluation/set/", evaluation.evaluation_set, name="evaluation-set"),
    path("evaluation/set/enlarge/", evaluation.enlarge, name="evaluation-enlarge"),
    path("evaluation/model-card/<int:number>/", evaluation.model_card, name="model-card"),
    path("evaluation/folds/", evaluation.folds, name="evaluation-folds"),
    path("evaluation/folds/errors/", evaluation.errors, name="evaluation-errors"),
    path("evaluation/sites/", evaluation.by_site, name="evaluation-sites"),
    path("evaluation/audit/", evaluation.automatic, name="evaluation-audit"),
    path("evaluation/terms/", evaluation.terms, name="evaluation-terms"),
    # Privacy
    path("privacy/", privacy.audit_log, name="audit-log"),
    path("privacy/withdraw/", privacy.withdraw, name="withdraw"),
]

urlpatterns = [
    path("", projects.home, name="home"),
    path("health/", faults.health, name="health"),
    path("help/", manual.show, name="help"),
    path("help/<path:file>", manual.show, name="help"),
    path("new/", projects.create, name="new-project"),
    path("accounts/", include(_ACCOUNTS)),
    path("api/v1/", api.urls),
    path("p/<slug:name>/", include(_IN_A_PROJECT)),
]

handler400 = faults.bad_request
handler500 = faults.server_error
