<?xml version="1.0" encoding="UTF-8"?>
{% if parts %}
<sitemapindex xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
{% for page in parts %}
<sitemap><loc>{{ url_for(".site_map", page=page, _external=true) }}</loc></sitemap>
{% endfor %}
</sitemapindex>
{% else %}
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
{% for address, moment in entries %}
<url><loc>{{ address }}</loc><lastmod>{{ moment | timestamp }}</lastmod></url>
{% endfor %}
</urlset>
{% endif %}
