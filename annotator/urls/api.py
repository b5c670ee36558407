from django.urls import path

from annotator.api.root import api
from annotator.views import tokens

urlpatterns = [
    path("api/v1/", api.urls),
    path("accounts/tokens/", tokens.own, name="tokens"),
    path("accounts/tokens/<int:token_id>/revoke/", tokens.revoke, name="token-revoke"),
]
