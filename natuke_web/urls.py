from django.urls import include, path

urlpatterns = [path("", include("curation.urls"))]
handler403 = "curation.views.accounts.forbidden"
