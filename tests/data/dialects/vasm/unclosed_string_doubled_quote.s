 dc.b 'it''s 
 dc.b 1
