<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="props" tilewidth="16" tileheight="32" tilecount="1" columns="0" objectalignment="center">
 <tileoffset x="4" y="-2"/>
 <grid orientation="orthogonal" width="1" height="1"/>
 <tile id="3" type="flag">
  <image width="16" height="32" source="flag.png"/>
  <objectgroup draworder="index" id="2">
   <object id="1" name="pole" x="0" y="0" width="4" height="32"/>
   <object id="2" name="cloth" x="4" y="0" width="12" height="8"/>
  </objectgroup>
 </tile>
</tileset>
