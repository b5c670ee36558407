from django.urls import path

from annotator.views import exports, imports, jobs, projects, rounds, team

urlpatterns = [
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
    path("settings/", team.configure, name="settings"),
]
