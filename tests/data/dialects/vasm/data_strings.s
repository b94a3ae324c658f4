 dc.b "a;b c",'"','','a'+128,"xy" ,0 comment
