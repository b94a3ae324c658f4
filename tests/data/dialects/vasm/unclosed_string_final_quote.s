 dc.b "abc""
