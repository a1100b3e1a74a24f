"""Credit and rights inside an exported JPEG, as XMP, so that they stay with the file."""

from xml.sax.saxutils import escape

from manuscripts.domain.provenance.rights import Terms, rights_name

HEADER = b"http://ns.adobe.com/xap/1.0/\0"
PACKET = (
    '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
    '<rdf:Description rdf:about="" xmlns:dc="http://purl.org/dc/elements/1.1/"'
    ' xmlns:photoshop="http://ns.adobe.com/photoshop/1.0/" xmlns:xmpRights="http://ns.adobe.com/xap/1.0/rights/">'
    "{}</rdf:Description></rdf:RDF></x:xmpmeta>"
)
LONGEST_TEXT = 4000  # Three must fit in a segment of 64 kB, when escaped.


def with_terms(jpeg: bytes, terms: Terms) -> bytes:
    if not terms:
        return jpeg
    words = "; ".join(filter(None, (terms.rights and rights_name(terms.rights), terms.licence)))
    fields = {
        "<photoshop:Credit>{}</photoshop:Credit>": terms.credit,
        "<xmpRights:WebStatement>{}</xmpRights:WebStatement>": terms.rights,
        '<dc:rights><rdf:Alt><rdf:li xml:lang="x-default">{}</rdf:li></rdf:Alt></dc:rights>': words,
    }
    body = "".join(field.format(escape(text[:LONGEST_TEXT])) for field, text in fields.items() if text)
    segment = HEADER + PACKET.format(body).encode()
    after_jfif = 4 + int.from_bytes(jpeg[4:6])  # Encoding it again to add this would cost quality.
    return jpeg[:after_jfif] + b"\xff\xe1" + (len(segment) + 2).to_bytes(2) + segment + jpeg[after_jfif:]
