from django.contrib.auth.views import LogoutView
from django.urls import path

from annotator.views import accounts

urlpatterns = [
    path("login/", accounts.SignIn.as_view(), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("password/", accounts.ChangePassword.as_view(), name="password"),
    path("oidc/", accounts.to_provider, name="oidc"),
    path("oidc/callback/", accounts.from_provider, name="oidc-callback"),
    path("oidc/connect/", accounts.Connect.as_view(), name="oidc-connect"),
]
